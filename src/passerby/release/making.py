"""From the models and a version to a release."""

import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from passerby.errors import PasserbyError
from passerby.release.bom import bill_of_materials
from passerby.release.building import PACKAGE, build_image, code_digest, docker
from passerby.release.folder import MANIFEST, Build, Manifest, Release, open_release
from passerby.release.image import Image
from passerby.release.models import FILES, Models
from passerby.release.service import CONFINEMENT
from passerby.settings import read_yaml

RELEASES = Path("releases")
CARD, BOM = "model-card.md", "bom.cdx.json"
_MODELS_IN_IMAGE = "opt/passerby/lib/passerby/bundled"


@dataclass(frozen=True)
class Order:
    """What the user has asked for."""

    version: str
    output: Path
    rebuild: bool = False
    base_image: str | None = None
    wheelhouse: Path | None = None
    platform: str | None = None


def make_release(order: Order, models: Models, last: str | None = None) -> Release:
    """On the image of an earlier release with the same code, at best that of version `last`."""
    code = code_digest()
    earlier = None if order.rebuild else _same_code(order, code, last)
    if earlier:
        print(
            f"The code is that of {earlier.version}, so only the models are new.", file=sys.stderr
        )
        image, build = earlier.image, earlier.build
    else:
        image, build = _new_image(order), Build(code_sha256=code, base_image=order.base_image)
        if code_digest() != code:
            raise PasserbyError(f"{PACKAGE}: changed during the build. Run the command again.")
    release = replace(with_models(image, models, order.version), build=build)
    try_out(release)
    return release


def attachments(release: Release, models: Models, card: str) -> dict[str, bytes]:
    """The folder's files, beside the image."""
    files = {FILES[task]: model for task, model in models.items()}
    return files | {CARD: card.encode(), BOM: bill_of_materials(release).encode()}


def _same_code(order: Order, code: str, last: str | None) -> Release | None:
    wanted = order.platform.split("/")[:2][-1] if order.platform else _own_architecture()
    paths = {
        path for each in (RELEASES, order.output.parent) for path in each.glob(f"*/{MANIFEST}")
    }
    fitting = []
    for path in paths:
        with suppress(PasserbyError):  # not every manifest.json is a release's
            manifest = read_yaml(path, Manifest)
            same_base = order.base_image in (None, manifest.build.base_image)
            if manifest.build.code_sha256 == code and manifest.architecture == wanted and same_base:
                fitting.append((manifest.version == last, path.stat().st_mtime, path.parent))
    for *_, folder in sorted(fitting, reverse=True):
        try:
            return open_release(folder)
        except PasserbyError as error:
            print(f"Its image is not used: {error}", file=sys.stderr)
    return None


def _own_architecture() -> str:
    return docker("version", "--format={{.Server.Arch}}", failure="Docker does not answer.")


def _new_image(order: Order) -> Image:
    with _scratch() as (tag, archive):
        build_image(tag, order.base_image, order.wheelhouse, order.platform)
        docker("save", f"--output={archive}", tag, failure="the image could not be saved.")
        return Image.from_archive(archive)


def with_models(image: Image, models: Models, version: str) -> Release:
    """Only the last layer differs from `image`'s, so a robot that has the rest is sent little."""
    files = image.top_files()
    files |= {f"{_MODELS_IN_IMAGE}/{FILES[task]}": model for task, model in models.items()}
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
