"""`passerby play`."""

import logging
import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.robot.process import prepare

_log = logging.getLogger(__name__)


def run(
    input: Path,
    topic: str | None,
    camera: str | None,
    mount: Sequence[float] | None,
    depth_unit: float | None,
    mirrored: bool | None,
    rate: float | None,
    loop: bool,
) -> None:
    prepare()  # before the slow imports
    from passerby.recordings.opening import open_source
    from passerby.recordings.stated import refuse_on_scans
    from passerby.robot.bus import Bus
    from passerby.robot.player import Player
    from passerby.sensors.camera import Mount

    if rate is not None and not 0.01 <= rate <= 1000:
        raise PasserbyError(f"the rate is {rate}. Give frames a second, from 0.01 to 1000.")
    source = open_source(input, camera, topic, depth_unit, mirrored)
    refuse_on_scans(source, mount=mount)
    with closing(Bus(os.environ)) as bus:
        count = Player(bus, Mount(*mount) if mount else None)(source, rate, loop)
    for note in source.notes:
        _log.warning(note)
    if not count:
        raise PasserbyError(f"{input}: holds no frames. Check that it is the right recording.")
    _log.info(f"published {count} frames")
