# The robot's image: see docs/deploying.md. The base is a Debian or Ubuntu with Python 3.11 or later.
ARG BASE_IMAGE=python:3.11-slim-bookworm


# Sorts the checkout into parts, so that a change builds only its own part again.
FROM ${BASE_IMAGE} AS sources
COPY . /checkout
RUN cd /checkout && mkdir -p wheelhouse /parts/package /parts/kernels /parts/pins \
    && sed '/^#/d; s/.*/^&==/' deploy/image-packages.txt > /tmp/names \
    && grep -f /tmp/names requirements.txt > /parts/pins/all.txt \
    && cp --parents setup.py src/passerby/*/kernels/*.py src/passerby/*/kernels/*.pxd /parts/kernels \
    && mv src/passerby/bundled /parts/models \
    && (cd src/passerby \
        && rm -rf release/context labelling pipelines project promotion simulation study training) \
    && cp -RL src/passerby /parts/package && cp LICENSE NOTICE /parts/package/passerby \
    && python3 -m compileall -q --invalidation-mode unchecked-hash -d /opt/passerby/lib /parts/package \
    && chmod -R a+rX /parts


FROM ${BASE_IMAGE} AS toolchain
RUN apt-get update -qq \
    && apt-get install -qq --no-install-recommends gcc libc6-dev \
        $(python3 -m pip --version >/dev/null 2>&1 || echo python3-dev python3-pip) >/dev/null
COPY --from=sources /parts/pins /pins
COPY --from=sources /checkout/wheelhouse /wheelhouse
ENV PYTHONPATH=/tools PIP_FIND_LINKS=/wheelhouse PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
RUN { [ -z "$(ls /wheelhouse)" ] || python3 -m pip config -q --global set global.no-index yes; } \
    && python3 -m pip install -q --no-deps --target /tools -c /pins/all.txt cython setuptools


FROM toolchain AS libraries
COPY deploy/install-libraries /
RUN sh /install-libraries /pins/all.txt /opt/passerby


FROM toolchain AS kernels
COPY --from=sources /parts/kernels /kernels
RUN cd /kernels && python3 setup.py -q build_ext --build-lib /compiled \
    && find /compiled -name '*.so' -exec strip {} +


FROM ${BASE_IMAGE}
# The public base has no bytecode, and a read-only container would compile it at every start.
RUN python3 -m compileall -q -x '/(tests?|idlelib|lib2to3|site-packages|tkinter|turtledemo)/' \
        "$(python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')" \
    && printf '#!%s\nfrom passerby.cli.main import main\nraise SystemExit(main())\n' \
        "$(command -v python3)" > /usr/local/bin/passerby \
    && chmod 755 /usr/local/bin/passerby
ENV PYTHONPATH=/opt/passerby/lib CYCLONEDDS_HOME=/opt/passerby/cyclonedds \
    OPENBLAS_NUM_THREADS=1 ORT_DISABLE_TELEMETRY=1
USER 10001:10001
HEALTHCHECK --interval=10s --timeout=5s --start-period=15s --retries=2 CMD passerby health || exit 1
ENTRYPOINT ["passerby"]
CMD ["run"]
# What changes least comes first. The model is the last layer, so a new one is all that is sent.
COPY --from=libraries /opt/passerby /opt/passerby
COPY --from=kernels /compiled /opt/passerby/lib
COPY --from=sources /parts/package /opt/passerby/lib
COPY --from=sources /parts/models /opt/passerby/lib/passerby/bundled
