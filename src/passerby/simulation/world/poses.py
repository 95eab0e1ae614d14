"""Joint angles, in degrees, for what people do."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from passerby.simulation.chance import Rng, pick, weighted


class Arm(NamedTuple):
    """Relative to the chest; all zeros hangs straight down."""

    forward: float
    outward: float
    twist: float  # turns the bent forearm towards the belly
    elbow: float


class Leg(NamedTuple):
    """Relative to the vertical; positive swings the lower end forward."""

    thigh: float
    shin: float
    outward: float = 3.0
    toes_down: float = 0.0


@dataclass(frozen=True)
class Pose:
    """Limbs are listed left, then right."""

    arms: tuple[Arm, Arm]
    legs: tuple[Leg, Leg]
    lean: float = 0.0
    side_lean: float = 0.0
    twist: float = 0.0
    head_turn: float = 0.0
    head_nod: float = 0.0


# The lowest and highest angles of each way to hold an arm.
_ARMS = {
    "hang": (Arm(-10, 3, 0, 3), Arm(12, 13, 40, 30)),
    "pocket": (Arm(-22, 10, 35, 30), Arm(-5, 20, 60, 60)),
    "behind": (Arm(-35, 8, 80, 40), Arm(-22, 16, 110, 70)),
    "hip": (Arm(-30, 32, 70, 80), Arm(-12, 48, 90, 105)),
    "crossed": (Arm(15, 4, 65, 88), Arm(32, 14, 82, 108)),
    "phone": (Arm(0, 4, 15, 85), Arm(30, 16, 45, 125)),
    "face": (Arm(25, 5, 10, 130), Arm(65, 35, 35, 150)),
    "gesture": (Arm(-5, 6, -35, 40), Arm(55, 45, 45, 115)),
    "spread": (Arm(-10, 40, -30, 0), Arm(20, 110, 20, 30)),
    "wave": (Arm(-10, 65, -100, 40), Arm(20, 125, -70, 110)),
    "grasp": (Arm(40, 0, 0, 0), Arm(115, 25, 40, 45)),
    "up": (Arm(135, 0, 0, 0), Arm(175, 25, 30, 35)),
    "carry": (Arm(5, 6, 5, 60), Arm(25, 14, 20, 85)),
    "push": (Arm(18, 5, 5, 35), Arm(35, 12, 20, 55)),
    "lap": (Arm(5, 5, 15, 35), Arm(30, 18, 55, 75)),
    "desk": (Arm(30, 5, 15, 55), Arm(55, 25, 50, 90)),
}
_EITHER_ARM = {"hang": 6, "pocket": 1, "hip": 0.6, "phone": 1.5, "face": 0.8, "gesture": 2.5}
_BOTH_ARMS = {"hang": 4, "pocket": 1, "behind": 0.7, "hip": 0.8, "crossed": 1.5, "phone": 1}
_WIDE_ARMS = {"spread": 3, "wave": 1.5, "up": 1, "grasp": 1}


def _arm(rng: Rng, style: str) -> Arm:
    return Arm(*rng.uniform(*_ARMS[style]))


def _pose(rng: Rng, arms: tuple[str, str], legs: tuple[Leg, Leg], lean: float) -> Pose:
    if rng.random() < 0.5:
        arms = arms[1], arms[0]
    if rng.random() < 0.5:
        legs = legs[1], legs[0]
    return Pose(
        arms=(_arm(rng, arms[0]), _arm(rng, arms[1])),
        legs=legs,
        lean=lean,
        side_lean=rng.normal(0, 3),
        twist=rng.normal(0, 9),
        head_turn=rng.normal(0, 22),
        head_nod=rng.normal(6, 12) - 0.4 * lean,
    )


def _idle_arms(rng: Rng) -> tuple[str, str]:
    if rng.random() < 0.5:
        style = weighted(rng, _BOTH_ARMS)
        return style, style
    return weighted(rng, _EITHER_ARM), weighted(rng, _EITHER_ARM)


def _resting_legs(rng: Rng) -> tuple[Leg, Leg]:
    stance = rng.uniform(-3.5, 2.5) if rng.random() < 0.82 else rng.uniform(3, 14)
    loose = Leg(rng.uniform(-6, 16), rng.uniform(-16, 5), stance + rng.normal(0, 2))
    return Leg(rng.normal(0, 3), rng.normal(-2, 2), stance), loose


def _striding_legs(phase: float, stride: float) -> tuple[Leg, Leg]:
    def leg(angle: float) -> Leg:
        thigh = 5 + stride * math.sin(angle)
        knee = 6 + 2.2 * stride * max(0.0, math.cos(angle + 0.5)) ** 2
        return Leg(thigh, thigh - knee, -2, 0.7 * (knee - thigh - 6))

    return leg(phase), leg(phase + math.pi)


def walking(rng: Rng, phase: float) -> Pose:
    """A moment of the gait; the phase is in radians."""
    stride = rng.uniform(12, 27)
    pose = _pose(rng, _idle_arms(rng), _striding_legs(phase, stride), rng.uniform(0, 9))
    if rng.random() < 0.35:
        return pose
    left, right = (_arm(rng, "hang")._replace(forward=4 - leg.thigh) for leg in pose.legs)
    return replace(pose, arms=(left, right))


def upright(rng: Rng, activity: str) -> Pose:
    """Standing: `walk`, `stand`, `stoop`, `rest`, `wide`, `grasp`, `up`, `carry` or `push`."""
    if activity == "walk":
        return walking(rng, rng.uniform(0, math.tau))
    legs, arms, lean = _resting_legs(rng), _idle_arms(rng), rng.normal(1, 3.5)
    if activity in ("carry", "push"):
        legs = _striding_legs(rng.uniform(0, math.tau), rng.uniform(2, 20))
        lean = rng.uniform(2, 18) if activity == "push" else lean
        return replace(_pose(rng, (activity, activity), legs, lean), twist=0.0)
    if activity in ("grasp", "up", "wide"):
        style = weighted(rng, _WIDE_ARMS) if activity == "wide" else activity
        arms = style, (style if rng.random() < (0.65 if activity == "wide" else 0.3) else arms[1])
    if activity in ("grasp", "stoop"):
        lean = rng.uniform(0 if activity == "grasp" else 12, 27)
    if activity == "rest":  # back against a wall, feet forward
        slope = rng.uniform(4, 12)
        legs, lean = (Leg(slope, slope), Leg(slope + 8, slope - rng.uniform(0, 25), -4)), -2
    return _pose(rng, arms, legs, lean)


def squatting(rng: Rng) -> Pose:
    """A squat of any depth, or kneeling on one knee or both."""
    style = weighted(rng, {"deep": 4, "half": 2.5, "one knee": 2, "knees": 1.2})
    outward, lean = rng.uniform(3, 24), rng.uniform(12, 45)
    if style == "deep":
        leg = Leg(rng.uniform(88, 118), rng.uniform(-55, -30), outward, rng.uniform(0, 35))
        legs = leg, leg._replace(thigh=leg.thigh + rng.normal(0, 4))
    elif style == "half":
        leg = Leg(rng.uniform(68, 88), rng.uniform(-42, -28), outward)
        legs, lean = (leg, leg), rng.uniform(24, 45)
    elif style == "one knee":
        thigh = rng.uniform(5, 60)
        front = Leg(88 + 0.45 * thigh, rng.uniform(-30, 0), outward)
        legs, lean = (front, Leg(thigh, -100, 4, 100)), rng.uniform(5, 35)
    else:
        leg = Leg(rng.uniform(10, 70), -92, outward / 2, 155)
        legs, lean = (leg, leg), rng.uniform(3, 30)
    styles = ("grasp", "lap", "desk", "phone", "hang", "gesture")
    return _pose(rng, (pick(rng, styles), pick(rng, styles)), legs, lean)


def bending(rng: Rng) -> Pose:
    """Bent far over on nearly straight legs."""
    leg = Leg(rng.uniform(8, 28), rng.uniform(-8, 6), rng.uniform(2, 9))
    arms = "grasp", pick(rng, ("grasp", "lap", "desk"))
    return _pose(rng, arms, (leg, leg._replace(thigh=leg.thigh - 8)), rng.uniform(58, 92))


def sitting(rng: Rng, seat_height: float, stature: float, at_desk: bool) -> Pose:
    """On a seat, with the feet kept above the floor."""
    thigh = rng.uniform(78, 92) if seat_height < 0.6 else rng.uniform(60, 80)
    knee_height = seat_height + stature * (0.05 - 0.245 * math.cos(math.radians(thigh)))
    slant = math.degrees(math.acos(min(1.0, (knee_height - 0.07) / (0.25 * stature))))
    first, second = (
        Leg(thigh, pick(rng, (-1, 1, 1)) * (slant + rng.uniform(0, 18)), rng.uniform(0, 16))
        for _ in range(2)
    )
    if not at_desk and rng.random() < 0.3:
        second = Leg(thigh + 20, rng.uniform(15, 45), -16, 20)
    lean = rng.uniform(-18, 4) if rng.random() < 0.6 and not at_desk else rng.uniform(-4, 32)
    styles = ("desk", "desk", "face") if at_desk else ("lap", "lap", "phone", "gesture", "face")
    arms = pick(rng, styles), pick(rng, styles)
    if rng.random() < 0.12:
        arms = "crossed", "crossed"
    return _pose(rng, arms, (first, second), lean)
