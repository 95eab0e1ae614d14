"""`passerby run`."""

import gc
import os
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from passerby.robot.heartbeat import heartbeat_path
from passerby.robot.process import prepare


def run(settings: Path | None, **options: Any) -> None:
    prepare()  # before the slow imports
    from passerby.perception import Perceiver
    from passerby.robot.bus import Bus
    from passerby.robot.node import Node
    from passerby.robot.settings import load_settings

    stated = load_settings(settings, **options)
    camera, mount = stated.stated_camera(), stated.stated_mount()
    with closing(Bus(os.environ)) as bus:  # first, so that discovery goes on while the model loads
        perceive = Perceiver(
            stated.model, stated.min_score, stated.track, camera, mount, stated.laser_model
        )
        node = Node(bus, stated, perceive)
        gc.freeze()  # a full collection of all that was imported would hold up a frame
        try:
            while True:
                node.step()
        finally:
            with suppress(OSError):
                heartbeat_path().unlink()
