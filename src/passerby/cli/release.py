"""`passerby release`."""

import sys
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.model import BUNDLED, Model
from passerby.release.folder import check_destination, open_release, write_release
from passerby.release.making import MODEL, new_image, try_out, with_model


def run(
    version: str,
    model: Path | None,
    output: Path | None,
    earlier: Path | None,
    base_image: str | None,
    wheelhouse: Path | None,
    platform: str | None,
) -> None:
    output = output or Path("releases", version)
    check_destination(output, version)
    if earlier and (base_image or wheelhouse or platform or not model):
        raise PasserbyError("--from only changes the model. Give --model, and no build options.")
    weights = Model(model or BUNDLED / MODEL, "depth").path.read_bytes()
    image = open_release(earlier).image if earlier else new_image(base_image, wheelhouse, platform)
    release = with_model(image, weights, version)
    try_out(release)
    write_release(output, release, {MODEL: weights})
    print(f"Release {version}, for {image.architecture}, passed its self-test.", file=sys.stderr)
    print(output)
