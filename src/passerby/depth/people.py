"""From scored candidates to people."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from passerby.depth.candidates import Candidates
from passerby.depth.kernels.outline import outline
from passerby.depth.screen import ACROSS, ALONG, HEIGHT, sight_lines
from passerby.depth.settings import PeopleSettings
from passerby.people import Box, People, Person

_THINNEST_BODY_M = 0.3  # a camera sees only a body's near side
_HEAD_TOLERANCE_M = 0.12


class PeopleSelector:
    """Class 0 is nobody. Of candidates that are too close to be two people, the surest stays."""

    def __init__(self, classes: Sequence[str], settings: PeopleSettings) -> None:
        self._postures, self._settings = classes[1:], settings
        weights = {str(posture): weight for posture, weight in settings.posture_weights.items()}
        self._weights = np.array([weights.get(posture, 1.0) for posture in self._postures])

    def __call__(
        self,
        candidates: Candidates,
        glances: NDArray[np.float32] | None,
        probabilities: NDArray[np.float32],
        min_score: float,
    ) -> People:
        scores = (1 - probabilities[:, 0].astype(np.float64)).tolist()
        postures = [
            self._postures[k] for k in (probabilities[:, 1:] * self._weights).argmax(axis=1)
        ]
        spots, heights = _estimates(candidates, glances)
        clusters, people = candidates.clusters(), People()
        for k in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
            if scores[k] < min_score:
                break
            box = self._box(clusters[k], spots[k], heights[k])
            x, y, _ = box.center
            if all(math.hypot(x - p.x, y - p.y) >= self._settings.suppression_m for p in people):
                people.append(Person(x, y, box.size[2], postures[k], scores[k], box))
        return people

    def _box(self, points: NDArray[np.float32], spot: complex, height: float | None) -> Box:
        """The net's estimate also holds for a body that is partly hidden, or joined to a shelf.
        The highest voxel is more exact, where it is the head."""
        seen = outline(points, spot.real, spot.imag, self._settings.body_radius_m)
        x, y, depth, width, top, yaw = seen or (spot.real, spot.imag, 0, 0, 0, 0)
        if height is not None:
            x, y = spot.real, spot.imag
            top = top if abs(top - height) < _HEAD_TOLERANCE_M else max(height, _THINNEST_BODY_M)
        size = max(depth, _THINNEST_BODY_M), max(width, _THINNEST_BODY_M), top
        return Box((x, y, top / 2), size, math.degrees(yaw))


def _estimates(
    candidates: Candidates, glances: NDArray[np.float32] | None
) -> tuple[list[complex], Sequence[float | None]]:
    """Where each person would be, as x + iy, and how tall if a net has said so."""
    spots = candidates.peaks @ np.array([1, 1j])
    if glances is None:
        return spots.tolist(), [None] * len(spots)
    spots += (glances[:, ALONG] + 1j * glances[:, ACROSS]) * sight_lines(candidates.peaks)
    return spots.tolist(), glances[:, HEIGHT].tolist()
