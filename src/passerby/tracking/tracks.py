"""What a tracker reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from passerby.people import People, Person


@dataclass(frozen=True)
class Track(Person):
    """A person with an identity, in the current floor frame.

    `velocity` is in metres a second along that frame's x and y: over the ground if there is
    odometry, else relative to the camera. It is None if the stamps do not tell the time.
    `unseen_s` is 0 for somebody detected in this frame; otherwise the position is predicted.
    """

    id: int
    velocity: tuple[float, float] | None
    unseen_s: float


class Tracks(People):
    """People who are all tracks."""

    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[Track]: ...
