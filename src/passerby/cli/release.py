"""`passerby release`."""

import re
import sys
from pathlib import Path

from passerby.release.bundled import release_bundled
from passerby.release.folder import check_destination
from passerby.release.making import RELEASES, Order


def run(
    version: str,
    bundled: bool,
    output: Path | None,
    rebuild: bool,
    base_image: str | None,
    wheelhouse: Path | None,
    platform: str | None,
) -> None:
    version = re.sub(r"^v(?=\d)", "", version)  # as its tag is written
    order = Order(version, output or RELEASES / version, rebuild, base_image, wheelhouse, platform)
    check_destination(order.output, version)
    if bundled:
        release_bundled(order)
    else:
        from passerby.promotion.project import require_project

        require_project()  # before the training libraries, which a user with none may lack
        from passerby.promotion.releasing import release_project

        release_project(order)
    print(f"Release {version} is made, and passed its self-test.", file=sys.stderr)
    print(order.output)
