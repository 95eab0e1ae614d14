"""Building the image from this package, whether it is installed or in a checkout."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from passerby.errors import PasserbyError
from passerby.files import sha256
from passerby.release.models import FILES

PACKAGE = Path(__file__).parents[1]
_CONTEXT = Path("release/context")  # in git, links to the checkout's own files
# The Dockerfile removes the same from a checkout.
_NOT_IN_IMAGE = {
    "labelling",
    "pipelines",
    "project",
    "promotion",
    "simulation",
    "study",
    "training",
}


def docker(*arguments: str | Path, failure: str, quiet: bool = True) -> str:
    """Run Docker on this machine. Its output is returned if `quiet`, and else shown."""
    try:
        done = subprocess.run(
            ["docker", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if quiet else sys.stderr,
            stderr=subprocess.PIPE if quiet else sys.stderr,
            text=True,
            errors="replace",
        )
    except FileNotFoundError:
        raise PasserbyError("making a release needs Docker. Install it.") from None
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2] if quiet else ""
        raise PasserbyError(f"{failure} {reason.removeprefix('passerby: ')}".strip())
    return (done.stdout or "").strip()


def build_image(
    tag: str,
    base: str | None = None,
    wheelhouse: Path | None = None,
    platform: str | None = None,
    stage: str | None = None,
) -> None:
    options = [f"--build-arg=BASE_IMAGE={base}"] if base else []
    options += [f"--platform={platform}"] if platform else []
    options += [f"--target={stage}"] if stage else []
    docker("version", failure="Docker does not answer.")
    with TemporaryDirectory(prefix="passerby-") as folder:
        _lay_out_checkout(Path(folder), wheelhouse)
        docker(
            *["build", "--force-rm", f"--tag={tag}", *options, folder],
            failure="the image did not build, as Docker says above. With no registry or no "
            "package index, give --base-image or --wheelhouse.",
            quiet=False,
        )


def code_digest(package: Path = PACKAGE) -> str:
    """Of all that a build reads of the package but the models: code, recipe and pins."""
    sources = {*_sources(package)} - {Path("bundled", name) for name in FILES.values()}
    listing = "".join(f"{sha256(package / path)} {path}\n" for path in sorted(sources))
    return hashlib.sha256(os.fsencode(listing)).hexdigest()


def _sources(package: Path) -> Iterator[Path]:
    for path in package.rglob("[!.]*"):
        name = path.relative_to(package)
        compiled = path.suffix == ".so" or "__pycache__" in name.parts
        if path.is_file() and not compiled and name.parts[0] not in _NOT_IN_IMAGE:
            yield name


def _lay_out_checkout(folder: Path, wheelhouse: Path | None) -> None:
    """As much of one as the Dockerfile reads."""
    for name in _sources(PACKAGE):
        is_context = name.is_relative_to(_CONTEXT)
        copy = folder / (name.relative_to(_CONTEXT) if is_context else "src/passerby" / name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PACKAGE / name, copy)
    (folder / "setup.py.in").rename(folder / "setup.py")  # named so as not to be a module
    if wheelhouse:
        if not any(wheelhouse.glob("*.whl")):
            raise PasserbyError(f"{wheelhouse}: holds no wheels. Check the path.")
        shutil.copytree(wheelhouse, folder / "wheelhouse")
