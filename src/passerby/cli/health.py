"""`passerby health`."""

from passerby.robot.heartbeat import State, last_beat

_STATUS = {State.WORKING: 0, State.DOWN: 1, State.FAILING: 1, State.WAITING: 3, State.BLIND: 4}


def run() -> None:
    state, reason = last_beat()
    print(f"{state}: {reason}", flush=True)
    raise SystemExit(_STATUS[state])
