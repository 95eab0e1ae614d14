"""What can be wrong with a stream of depth, in the words that its user reads."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """`message` names the cause and the fix. If `fatal`, any answer would be wrong."""

    code: str
    message: str
    fatal: bool
