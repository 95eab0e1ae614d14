"""From a model and a version to a release."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from passerby.errors import PasserbyError
from passerby.release.building import build_image, docker
from passerby.release.folder import Release
from passerby.release.image import Image
from passerby.release.service import CONFINEMENT

MODEL = "depth.onnx"
_MODEL_IN_IMAGE = f"opt/passerby/lib/passerby/bundled/{MODEL}"


def new_image(base: str | None, wheelhouse: Path | None, platform: str | None) -> Image:
    with _scratch() as (tag, archive):
        build_image(tag, base, wheelhouse, platform)
        docker("save", f"--output={archive}", tag, failure="the image could not be saved.")
        return Image.from_archive(archive)


def with_model(image: Image, model: bytes, version: str) -> Release:
    """Only the last layer differs from `image`'s, so a robot that has the rest is sent little."""
    files = image.top_files() | {_MODEL_IN_IMAGE: model}
    return Release(version, image.with_top(files, {"org.opencontainers.image.version": version}))


def try_out(release: Release) -> None:
    """The robot's self-test, but for its frame budget: this is not the robot's CPU."""
    with _scratch() as (tag, archive):
        archive.write_bytes(release.image.archive(tag))
        docker("load", f"--input={archive}", failure="the image could not be loaded.")
        docker(
            *["run", "--rm", "--pull=never", "--network=none", *CONFINEMENT, tag],
            *["selftest", "--budget-ms=inf"],
            failure="no release was made, since it fails its self-test:",
        )


@contextmanager
def _scratch() -> Iterator[tuple[str, Path]]:
    tag = f"passerby-scratch:{secrets.token_hex(6)}"
    with TemporaryDirectory(prefix="passerby-") as folder:
        try:
            yield tag, Path(folder) / "image.tar"
        finally:
            with suppress(PasserbyError):  # if it was never made
                docker("rmi", "--no-prune", tag, failure="")  # its parents are the build's cache
