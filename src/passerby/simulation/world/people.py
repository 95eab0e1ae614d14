"""People doing things, with whatever they carry, push or ride."""

from dataclasses import dataclass, replace

import numpy as np

from passerby.simulation.chance import Rng, pick, weighted
from passerby.simulation.settings import Posture
from passerby.simulation.world import poses
from passerby.simulation.world.bodies import Body
from passerby.simulation.world.building import Spot
from passerby.simulation.world.shapes import Mesh, blob, box, material
from passerby.simulation.world.skinning import Figure, posed
from passerby.simulation.world.wheeled import WHEELCHAIR_SEAT_M, cart, wheelchair

# Head heights, as shares of the stature, that keep the two postures apart.
LOWEST_STANDING = 0.88
HIGHEST_SQUATTING = 0.79

_IN_THE_OPEN = {"walk": 36, "stand": 34, "wide": 10, "stoop": 4, "carry": 6, "push": 7, "grasp": 3}
_AT_AN_EDGE = {"stand": 35, "walk": 12, "rest": 15, "grasp": 22, "up": 10, "stoop": 4, "wide": 2}


@dataclass(frozen=True)
class Person:
    """A figure, and where it stands in the building. A prop hides the body like any obstacle."""

    figure: Figure
    posture: Posture
    activity: str
    prop: Mesh | None = None
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def in_place(self, mesh: Mesh) -> Mesh:
        """The figure's or the prop's mesh in the building's frame."""
        return mesh.moved((self.x, self.y, 0), self.yaw)


def random_person(rng: Rng, body: Body, posture: Posture, at_edge: bool = False) -> Person:
    """Somebody who needs no seat; `at_edge` favours what people do beside walls and shelves."""
    if posture == "other":
        if rng.random() < 0.65:
            return Person(posed(body, poses.bending(rng)), posture, "bend")
        pose = poses.sitting(rng, WHEELCHAIR_SEAT_M, body.stature, at_desk=False)
        leg = poses.Leg(88, 12, 3)
        pose = replace(pose, legs=(leg, leg), lean=rng.uniform(-6, 12))
        figure = posed(body, pose, WHEELCHAIR_SEAT_M)
        chair = wheelchair(rng).moved((figure.joint("pelvis")[0] + 0.08, 0, 0))
        return Person(figure, posture, "ride", chair)
    while posture == "squatting":
        figure = posed(body, poses.squatting(rng))
        if figure.head_top <= HIGHEST_SQUATTING * body.stature:
            return Person(figure, posture, "squat")
    while True:
        activity = weighted(rng, _AT_AN_EDGE if at_edge else _IN_THE_OPEN)
        figure = posed(body, poses.upright(rng, activity))
        if figure.head_top >= LOWEST_STANDING * body.stature:
            return Person(figure, posture, activity, _prop(rng, figure, activity))


def seated_person(rng: Rng, body: Body, seat: Spot, height: float) -> Person:
    """Somebody whose hips are on the seat."""
    figure = posed(body, poses.sitting(rng, height, body.stature, seat.at_desk), height)
    hips = figure.joint("pelvis")
    torso = Spot(-hips[0], -hips[1], 0).moved(seat.x, seat.y, seat.yaw + rng.normal(0, 7))
    return Person(figure, "other", "sit", None, torso.x, torso.y, torso.yaw)


def _prop(rng: Rng, figure: Figure, activity: str) -> Mesh | None:
    hands = np.array([figure.joint("hand_l"), figure.joint("hand_r")])
    if activity == "push":
        return cart(rng).moved((hands[:, 0].max() + 0.55, 0, 0))
    if activity == "carry":
        size = rng.uniform((0.2, 0.28, 0.12), (0.4, 0.5, 0.42))
        return box(hands.mean(axis=0) + size * (0.25, 0, 0.3), size, material(rng))
    if activity in ("walk", "stand") and rng.random() < 0.22:
        hand = hands[pick(rng, (0, 1))]
        size = rng.uniform((0.22, 0.1, 0.2), (0.48, 0.26, 0.45))
        centre = hand + np.array([0, 0.06 * np.sign(hand[1]), -0.1 - size[2] / 2])
        return blob(rng, centre, size, material(rng, 0.2), rng.uniform(0.3, 0.8), 0.07)
    return None
