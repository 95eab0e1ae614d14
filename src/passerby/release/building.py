"""Building the image from this package, whether it is installed or in a checkout."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from passerby.errors import PasserbyError

_PACKAGE = Path(__file__).parents[1]
_CONTEXT = Path(__file__).with_name("context")  # in git, links to the checkout's own files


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


def _lay_out_checkout(folder: Path, wheelhouse: Path | None) -> None:
    """As much of one as the Dockerfile reads."""
    compiled = shutil.ignore_patterns("__pycache__", "*.so")
    shutil.copytree(_CONTEXT, folder, ignore=compiled, dirs_exist_ok=True)
    (folder / "setup.py.in").rename(folder / "setup.py")  # named so as not to be a module
    shutil.copytree(_PACKAGE, folder / "src/passerby", ignore=compiled)
    if wheelhouse:
        if not any(wheelhouse.glob("*.whl")):
            raise PasserbyError(f"{wheelhouse}: holds no wheels. Check the path.")
        shutil.copytree(wheelhouse, folder / "wheelhouse")
