"""What a command that stays on the network needs first. No library is imported."""

import logging
import os
import signal
from importlib.util import find_spec

from passerby.errors import PasserbyError

_GRACE_S = 5


def prepare() -> None:
    """SIGTERM then unwinds the stack and exits with 0. With no handler, process 1 ignores it."""
    signal.signal(signal.SIGTERM, _leave)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.INFO)
    if find_spec("cyclonedds") is None:
        raise PasserbyError(
            "ROS 2 needs the library cyclonedds, which is not installed. Install passerby[ros]."
        )


def _leave(*_: object) -> None:
    # Python drops an exception that is raised during a finalizer, so there is a second way out.
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    signal.alarm(_GRACE_S)
    raise SystemExit(0)
