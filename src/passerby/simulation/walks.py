"""Where a robot drives, and how people walk, wait and squat in front of it.

Places and velocities are complex numbers, x + iy, in the building's frame.
"""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from passerby.simulation.chance import Rng, weighted
from passerby.simulation.depth.placing import random_viewpoint
from passerby.simulation.depth.rendering import Viewpoint
from passerby.simulation.world.building import Building
from passerby.simulation.world.shapes import Array

STEPS_PER_S = 30
_STEP_S = 1 / STEPS_PER_S
_ELBOW_ROOM_M = 0.25
_CLOSEST_M = 0.5  # between two people's centres
_STRIDE_M = 1.3
_SQUATTING_DOWN_S = 0.8
_AT_A_GOAL = {"go on": 5, "wait": 3, "squat": 2}


def _clearance(building: Building, places: Array) -> Array:
    return building.clearance(np.stack([places.real, places.imag], axis=-1))


def random_drive(rng: Rng, building: Building, height: float, steps: int) -> list[Viewpoint]:
    """Of many weaving drives from open views, the longest that stays clear of the furniture."""
    starts = [random_viewpoint(rng, building, height, 7.0) for _ in range(4)]
    places = np.repeat([complex(start.x, start.y) for start in starts], 100)[:, None]
    yaws = np.repeat([start.yaw for start in starts], 100)[:, None]

    def random(low: float, high: float) -> Array:
        return rng.uniform(low, high, places.shape)

    def wave() -> Array:
        return np.asarray(np.sin(np.arange(steps) * _STEP_S * random(0.6, 1.3) + random(0, 7)))

    yaws = yaws + random(10, 25) * wave()
    speeds = random(0, 0.6) * np.clip(1 + 1.2 * wave(), 0, 1.5)
    places = places + np.cumsum(speeds * np.exp(1j * np.radians(yaws)), axis=1) * _STEP_S
    # It does not end with its nose to a wall.
    ahead = places[:, -1] + 2.5 * np.exp(1j * np.radians(yaws[:, -1]))
    clear = (_clearance(building, places).min(axis=1) > 0.3) * (
        1 + (_clearance(building, ahead) > 0)
    )
    best = int((10 * clear + speeds.mean(axis=1) * np.where(clear, 1, -1)).argmax())
    return [
        Viewpoint(place.real, place.imag, yaw)
        for place, yaw in zip(places[best].tolist(), yaws[best].tolist(), strict=True)
    ]


@dataclass
class Walker:
    """Goes from goal to goal across the robot's view, and gives way to others."""

    place: complex
    pace: float  # m/s
    heading: float  # radians
    velocity: complex = 0j
    phase: float = 0.0  # of the gait, in radians
    squat: float = 0.0  # from 0, upright, to 1
    _goal: complex | None = None
    _left_s: float = 0.0  # until the next decision
    _squatting: bool = False

    def step(self, rng: Rng, stage: "Stage", robot: Viewpoint, soon: Viewpoint) -> None:
        self._left_s -= _STEP_S
        if self._left_s <= 0 or (self._goal is not None and abs(self._goal - self.place) < 0.3):
            self._decide(rng, stage, soon)
        down = self._squatting and self._left_s > _SQUATTING_DOWN_S and abs(self.velocity) < 0.2
        self.squat = min(1, max(0, self.squat + (1 if down else -1) * _STEP_S / _SQUATTING_DOWN_S))

        others = [(other.place, _CLOSEST_M) for other in stage.walkers if other is not self]
        others.append((complex(robot.x, robot.y), 2 * _CLOSEST_M))
        self.velocity += (self._wish(others) - self.velocity) * _STEP_S / 0.35
        place = self.place + self.velocity * _STEP_S
        bumps = any(abs(place - at) < min(room, abs(self.place - at)) for at, room in others)
        if bumps or _clearance(stage.building, np.array(place)) < _ELBOW_ROOM_M - 0.1:
            self.velocity *= 0.5
            return
        self.place = place
        self.phase += math.tau * abs(self.velocity) * _STEP_S / _STRIDE_M
        turn = math.remainder(cmath.phase(self.velocity) - self.heading, math.tau)
        self.heading += turn * min(0.25, abs(self.velocity))

    def _wish(self, others: list[tuple[complex, float]]) -> complex:
        wish = 0j
        if self._goal is not None:
            wish = cmath.rect(self.pace, cmath.phase(self._goal - self.place))
        for at, room in others if wish else others[-1:]:
            push = 1.2 * math.exp((room - abs(self.place - at)) / 0.3)
            wish += cmath.rect(min(push, 1.2), cmath.phase(self.place - at) + 0.7)
        return wish * (1 - self.squat)

    def _decide(self, rng: Rng, stage: "Stage", view: Viewpoint) -> None:
        choice = "go on" if self._goal is None else weighted(rng, _AT_A_GOAL)
        self._squatting, self._goal = choice == "squat", None
        self._left_s = rng.uniform(2.5, 4.5) if self._squatting else rng.uniform(0.5, 2)
        if choice == "go on":
            goals = stage.places_in(rng, view)
            ways = self.place + (goals[:, None] - self.place) * np.linspace(0.1, 1, 40)
            goals = goals[_clearance(stage.building, ways).min(axis=1) > _ELBOW_ROOM_M][:4]
            if len(goals):
                across = ((goals - self.place) * cmath.rect(1, -math.radians(view.yaw))).imag
                self._goal = complex(goals[np.abs(across).argmax()])
                self._left_s = 1 + abs(self._goal - self.place) / self.pace


class Stage:
    """A building, and the people who walk in it."""

    def __init__(self, building: Building, half_view_deg: float, far_m: float) -> None:
        self.building, self._half_view_deg, self._far_m = building, half_view_deg, far_m
        self.walkers: list[Walker] = []

    def places_in(self, rng: Rng, view: Viewpoint) -> Array:
        """Free places in the camera's field or just beside it, whether hidden or not."""
        bearings = np.radians(view.yaw + self._half_view_deg * rng.uniform(-1.1, 1.1, 150))
        offsets = rng.uniform(1.8, self._far_m, 150) * np.exp(1j * bearings)
        places = complex(view.x, view.y) + offsets
        return np.asarray(places[_clearance(self.building, places) > _ELBOW_ROOM_M])

    def fill(self, rng: Rng, view: Viewpoint, count: int) -> None:
        """Adds up to `count` people; a cramped view holds fewer."""
        for place in self.places_in(rng, view).tolist():
            if len(self.walkers) < count and all(abs(place - w.place) > 0.8 for w in self.walkers):
                self.walkers.append(Walker(place, rng.uniform(0.7, 1.5), rng.uniform(0, math.tau)))
