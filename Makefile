PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(CURDIR)/.tools/bin:$(PATH)

PUBLIC_BASE := $(shell sed -n 's/^ARG BASE_IMAGE=//p' Dockerfile)
LOCAL_BASE := passerby-base:bookworm
KERNELS := $(wildcard src/passerby/*/kernels/*.py src/passerby/*/kernels/*.pxd)

.PHONY: repro study bench image test test-pipeline test-parts test-system test-programs test-image setup system-packages bundle lock

repro: setup  ## Train, check and export the models, or only those in TASKS: depth, laser, places
	$(VENV)/bin/python -m passerby.pipelines repro $(TASKS)

study: setup | $(if $(findstring depth,$(or $(TASKS),depth)),data/ungated/depth.onnx)  ## Compare methods, as the papers did
	$(VENV)/bin/python -m passerby.pipelines study $(TASKS)

data/ungated/depth.onnx: | setup
	$(VENV)/bin/python -m passerby.pipelines repro depth

bench: setup  ## Time each feature through each interface, or only the SECTIONS of docs/speed.md
	@$(VENV)/bin/python -m benchmarks.suite $(SECTIONS)

image:  ## Build passerby:latest. With no registry, on a base that is made here
ifdef BASE_IMAGE
	docker build --force-rm --build-arg BASE_IMAGE=$(BASE_IMAGE) --tag passerby:latest .
else
	@docker version >/dev/null
	@if [ -n "$$(docker images -q $(PUBLIC_BASE))" ] || docker pull $(PUBLIC_BASE); then \
		$(MAKE) image BASE_IMAGE=$(PUBLIC_BASE); \
	else \
		echo "$(PUBLIC_BASE) cannot be pulled, so the base is $(LOCAL_BASE), made here." >&2; \
		[ -n "$$(docker images -q $(LOCAL_BASE))" ] || scripts/make-base-image $(LOCAL_BASE) \
		&& $(MAKE) wheelhouse && $(MAKE) image BASE_IMAGE=$(LOCAL_BASE); \
	fi
endif

image: $(wildcard wheelhouse)  # one that is there must follow the pins

wheelhouse: requirements.txt deploy/image-packages.txt  ## The image's wheels, for a build that reaches no index
	scripts/make-wheelhouse $@

test: setup  ## Lint, types, layering, and the tests that need no server
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/lint-imports
	@scripts/conda-install actionlint actionlint
	actionlint .github/workflows/*.yml src/passerby/project/template/workflow.yml
	@$(MAKE) --no-print-directory --jobs=2 --output-sync=line test-pipeline test-parts

# These two take about as long, mostly on one core each.
test-pipeline:
	$(VENV)/bin/pytest -m "not system" tests/pipeline

test-parts:
	$(VENV)/bin/mypy
	$(VENV)/bin/pytest -m "not system" --ignore tests/pipeline

test-system: setup  ## The tests that need a browser, PCL, Docker or sshd
	@command -v docker >/dev/null || scripts/apt-install docker.io
	@scripts/apt-install mmdebstrap
	@$(MAKE) --no-print-directory --jobs=2 test-programs test-image
	$(VENV)/bin/pytest -m system

# In a new checkout each of these two takes minutes, mostly on one core.
test-programs:
	@command -v chromium google-chrome >/dev/null || scripts/apt-install chromium
	@docker compose version >/dev/null 2>&1 || command -v docker-compose >/dev/null || scripts/apt-install docker-compose
	@scripts/apt-install docker-registry iproute2 libpcl-dev openssh-client openssh-server shellcheck strace
	@scripts/conda-install weed seaweedfs

test-image:  # if it fails, the tests that need it say so, and the others still run
	-@$(VENV)/bin/python tests/containers.py >/dev/null 2>&1

setup: $(VENV)/kernels.done

bundle: repro  ## Make the pipeline's model the one that the package ships, if it could be released
	$(VENV)/bin/passerby bundle

# anny is only read for its mesh, and its own dependencies would bring in PyTorch.
lock:  ## Pin the dependencies again
	$(VENV)/bin/uv pip compile --quiet pyproject.toml --all-extras --group dev --universal \
		--python-version 3.11 --no-header --no-annotate --output-file requirements.txt
	echo anny==0.6.2 >> requirements.txt
	echo labelcloud==1.1.1 >> requirements.txt  # GPL: only the tests run its reader and writer

# A compiler, what Open3D links to, and the parts of Python that Debian packs apart.
system-packages:
	@scripts/apt-install build-essential git libegl1 libgl1 libgomp1 libusb-1.0-0
	@$(PYTHON) -c 'import ensurepip, os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null \
		|| scripts/apt-install $$($(PYTHON) -c 'import sys; print("python3.{0}-venv python3.{0}-dev".format(sys.version_info[1]))')

$(VENV)/packages.done: requirements.txt | system-packages
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 12)) and "Training needs Python 3.11 or 3.12: run make PYTHON=python3.12")'
	test -x $(VENV)/bin/pip || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet $$(grep '^uv==' requirements.txt)
	$(VENV)/bin/uv pip install --quiet --python $(VENV) --system-certs --no-deps -r requirements.txt
	touch $@

$(VENV)/kernels.done: $(VENV)/packages.done pyproject.toml setup.py $(KERNELS)
	$(VENV)/bin/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
