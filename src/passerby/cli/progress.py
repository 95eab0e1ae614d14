"""What `import` and `label` tell their user alike."""

import errno
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from passerby.cli.messages import say
from passerby.errors import PasserbyError
from passerby.labelling.proposals import read_waiting
from passerby.labelling.sheet import read_accepted
from passerby.labelling.workplace import AnyRecording
from passerby.recordings.scans import REGION, ScanRecording


def name_frames(frames: Iterable[int]) -> str:
    """Such as `frames 3 5-9`, as the options take them."""
    numbers = sorted(frames)
    groups = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    ranges = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"frame{'s' * (len(numbers) > 1)} {' '.join(ranges)}"


def say_what_waits(recording: AnyRecording) -> None:
    total, waiting = len(recording.numbers), len(read_waiting(recording))
    labelled = len(read_accepted(recording.path).keys() & {*recording.numbers})
    say(f"{recording.path}: {labelled} of {total} frames labelled, {waiting} proposed.")
    path = shlex.quote(str(recording.path))
    if isinstance(recording, ScanRecording):
        if recording.region:
            say(f"{REGION} labels the frames that have no row in labels.csv.")
        elif total > labelled + waiting:
            say(
                "Near-duplicate and blind scans get no proposal. "
                f"`passerby import {path} {path} --keep-duplicates` proposes for the former."
            )
        if waiting and not labelled:
            say(f"Check the proposals with `passerby label {path} --pictures`.")
    elif total > labelled + waiting:
        say(f"`passerby import {path} {path}` proposes labels for the others.")
    elif not labelled:
        say(f"Check them with `passerby label {path} --pictures`, or --to-labelcloud.")


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = "Nothing is lost: make room" if full else "Check the path"
        raise PasserbyError(
            f"{path if full else error.filename or path}: {error.strerror or error}. "
            f"{fix}, and run the same command again."
        ) from None
