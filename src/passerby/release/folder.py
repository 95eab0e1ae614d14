"""A release: a folder with the image, its models, a manifest, and checksums of them all."""

import os
import re
import tarfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ConfigDict, Field

from passerby.errors import PasserbyError
from passerby.files import atomically, sha256
from passerby.release.image import Image
from passerby.settings import Settings, read_yaml

FORMAT_VERSION = 1
VERSION_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"  # it becomes part of the image's tag
IMAGE, MANIFEST, CHECKSUMS = "image.tar", "manifest.json", "SHA256SUMS"


class Build(Settings):
    """What an image was built from."""

    code_sha256: str | None = None
    base_image: str | None = None  # None is the Dockerfile's own


class Manifest(Settings):
    model_config = ConfigDict(extra="ignore")  # a later passerby may say more of a release

    format_version: int = Field(FORMAT_VERSION, le=FORMAT_VERSION)
    version: str = Field(pattern=VERSION_PATTERN)
    architecture: str
    image_digest: str
    build: Build = Build()


@dataclass(frozen=True)
class Release:
    version: str
    image: Image
    build: Build = field(default_factory=Build)


def check_destination(path: Path, version: str) -> None:
    if not re.fullmatch(VERSION_PATTERN, version):
        raise PasserbyError(
            f"the version is {version!r}. Give up to 64 letters, digits, dots and dashes, as 1.2.0."
        )
    if os.path.lexists(path):
        raise PasserbyError(
            f"{path}: exists, and a release is never changed. Give another version or --output."
        )


def write_release(path: Path, release: Release, attachments: Mapping[str, bytes]) -> None:
    """`attachments` are further files, by name. The checksums cover them too."""
    check_destination(path, release.version)
    image = release.image
    manifest = Manifest(
        version=release.version,
        architecture=image.architecture,
        image_digest=image.digest,
        build=release.build,
    )
    with atomically(path) as partial:
        partial.mkdir()
        for name, content in attachments.items():
            (partial / name).write_bytes(content)
        (partial / IMAGE).write_bytes(image.archive(f"passerby:{release.version}"))
        (partial / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n")
        (partial / CHECKSUMS).write_bytes(b"".join(_checksum_lines(partial).values()))


def open_release(path: Path) -> Release:
    """Refuses one in which any byte has changed. Nothing outside the folder is read."""
    if link := next(filter(Path.is_symlink, sorted(path.glob("[!.]*"))), None):
        raise PasserbyError(f"{link}: a link, and a release holds only files. Copy it with cp -rL.")
    for name in (CHECKSUMS, MANIFEST, IMAGE):
        if not (path / name).is_file():
            raise PasserbyError(
                f"{path}: holds no {name}. Give the whole folder that `passerby release` made."
            )
    _verify(path)
    manifest = read_yaml(path / MANIFEST, Manifest)
    try:
        image = Image.from_archive(path / IMAGE)
    except (tarfile.TarError, KeyError, TypeError, ValueError, RecursionError):  # links in a ring
        raise _changed(path / IMAGE, "is not an image's archive") from None
    if image.digest != manifest.image_digest:
        raise _changed(path / IMAGE, "is not the image that the manifest names")
    return Release(manifest.version, image, manifest.build)


def _verify(folder: Path) -> None:
    stated, actual = (folder / CHECKSUMS).read_bytes(), _checksum_lines(folder)
    for name, line in actual.items():
        if line not in stated:
            raise _changed(folder / name, f"does not match {CHECKSUMS}")
    if stated != b"".join(actual.values()):
        raise _changed(folder / CHECKSUMS, "lists what the folder does not hold")


def _checksum_lines(folder: Path) -> dict[str, bytes]:
    """As sha256sum writes them. Hidden files are what file managers leave."""
    files = (path for path in sorted(folder.glob("[!.]*")) if path.is_file())
    return {
        path.name: os.fsencode(f"{sha256(path)}  {path.name}\n")
        for path in files
        if path.name != CHECKSUMS
    }


def _changed(path: Path, sign: str) -> PasserbyError:
    return PasserbyError(f"{path}: {sign}, so the release was changed. Copy or make it again.")
