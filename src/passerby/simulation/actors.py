"""A walker's body, posed for each moment."""

import math

import numpy as np

from passerby.simulation.chance import Rng
from passerby.simulation.settings import Posture
from passerby.simulation.walks import Walker
from passerby.simulation.world import poses
from passerby.simulation.world.bodies import Body
from passerby.simulation.world.people import HIGHEST_SQUATTING, LOWEST_STANDING, Person
from passerby.simulation.world.skinning import posed


class Actor:
    """A body with its own ways to walk, stand and squat."""

    def __init__(self, rng: Rng, body: Body) -> None:
        self._body = body
        self._gait = int(rng.integers(2**32))
        self._standing, self._squatting = poses.upright(rng, "stand"), poses.squatting(rng)

    def __call__(self, walker: Walker) -> Person:
        walking = poses.walking(np.random.default_rng(self._gait), walker.phase)
        upright = _between(self._standing, walking, min(1, abs(walker.velocity) / 0.6))
        figure = posed(self._body, _between(upright, self._squatting, walker.squat))
        share = figure.head_top / self._body.stature
        low: Posture = "squatting" if share <= HIGHEST_SQUATTING else "other"
        posture: Posture = "standing" if share >= LOWEST_STANDING else low
        x, y = walker.place.real, walker.place.imag
        return Person(figure, posture, "walk", None, x, y, math.degrees(walker.heading))


def _between(start: poses.Pose, end: poses.Pose, share: float) -> poses.Pose:
    mixed = {
        name: (1 - share) * np.array(angles) + share * np.array(getattr(end, name))
        for name, angles in vars(start).items()
    }
    arms, legs = mixed.pop("arms"), mixed.pop("legs")
    return poses.Pose(
        (poses.Arm(*arms[0]), poses.Arm(*arms[1])),
        (poses.Leg(*legs[0]), poses.Leg(*legs[1])),
        **{name: float(angle) for name, angle in mixed.items()},
    )
