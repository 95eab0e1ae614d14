"""People spread through a building, alone and in groups, as a laser meets them."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from passerby.simulation.chance import Rng, pick, weighted
from passerby.simulation.laser.settings import LaserSimulationSettings
from passerby.simulation.world import poses
from passerby.simulation.world.bodies import Body
from passerby.simulation.world.building import Building
from passerby.simulation.world.people import Person, random_person, seated_person
from passerby.simulation.world.shapes import Array, Mesh, circle, loft, material, merge
from passerby.simulation.world.skinning import Figure, posed

PAUSE_S = 0.1  # between the two scans of a pair
_STRIDE_M = 1.3
_CLOSEST_M = 0.45
_WALKING_SHARE, _GROUPED_SHARE = 0.4, 0.35
_CLOTHES = {"trousers": 0.53, "tight": 0.35, "skirt": 0.12}


@dataclass(frozen=True)
class Member:
    """In the building's frame. `place` is the middle of the legs, as x + iy."""

    place: complex
    body: Mesh
    earlier_body: Mesh
    prop: Mesh | None


def random_crowd(
    rng: Rng, building: Building, bodies: Sequence[Body], settings: LaserSimulationSettings
) -> list[Member]:
    crowd: list[Member] = []
    seats = [spot for spot in building.spots if spot.seat_height is not None]
    count = min(round(building.length * building.width * rng.uniform(0.04, 0.16)) + 2, 22)
    for _ in range(count):
        body, posture = resized(rng, pick(rng, bodies)), weighted(rng, settings.postures)
        if posture == "other" and seats and rng.random() < 0.8:
            seat = seats.pop(rng.integers(len(seats)))
            now = before = seated_person(rng, body, seat, seat.seat_height or 0.0)
        elif (place := next(_free_places(rng, building, crowd), None)) is None:
            continue
        else:
            if posture == "standing" and rng.random() < _WALKING_SHARE:
                now, before = _walking(rng, body, settings.pairs)
            else:
                now = before = random_person(rng, body, posture, at_edge=rng.random() < 0.3)
            heading = rng.uniform(0, 360)
            back = place + cmath.rect(before.x, math.radians(heading))
            now = replace(now, x=place.real, y=place.imag, yaw=heading)
            before = replace(before, x=back.real, y=back.imag, yaw=heading)
        crowd.append(dress(rng, now, before if settings.pairs else None))
    return crowd


def resized(rng: Rng, body: Body) -> Body:
    """A body takes far longer to make than to pose, so each one serves for many builds."""
    size = rng.uniform(0.93, 1.07)
    scale = size * np.append(rng.uniform(0.76, 1.02, 2), 1)
    mesh = replace(body.mesh, vertices=body.mesh.vertices * scale)
    return replace(
        body, mesh=mesh, joints=body.joints * scale, stature=body.stature * size, hem=None
    )


def _free_places(rng: Rng, building: Building, crowd: Sequence[Member]) -> Iterator[complex]:
    points = rng.uniform(0, (building.length, building.width), (30, 2))
    if crowd and rng.random() < _GROUPED_SHARE:
        around = rng.uniform(0.5, 1, 10) * np.exp(1j * rng.uniform(0, math.tau, 10))
        points[:10] = (pick(rng, crowd).place + around).view(float).reshape(-1, 2)
    for x, y in points[building.clearance(points) > 0.22].tolist():
        if all(abs(complex(x, y) - other.place) > _CLOSEST_M for other in crowd):
            yield complex(x, y)


def _walking(rng: Rng, body: Body, earlier_too: bool) -> tuple[Person, Person]:
    """Now, and a pause ago."""
    gait, phase = int(rng.integers(2**32)), rng.uniform(0, math.tau)
    walked = PAUSE_S * rng.uniform(0.6, 1.5)

    def at(metres: float) -> Person:
        pose = poses.walking(np.random.default_rng(gait), phase + math.tau * metres / _STRIDE_M)
        return Person(posed(body, pose), "standing", "walk", x=metres)

    now = at(0)
    return now, at(-walked) if earlier_too else now


def dress(rng: Rng, now: Person, before: Person | None = None) -> Member:
    cut, clothes = int(rng.integers(2**32)), weighted(rng, _CLOTHES)
    cloth = material(rng, 0.25)

    def dressed(person: Person) -> Mesh:
        parts = [person.figure.mesh]
        if clothes == "skirt" and person.posture == "standing":
            parts.append(_skirt(np.random.default_rng(cut), person.figure))
        elif clothes != "tight":
            parts += _trouser_legs(np.random.default_rng(cut), person.figure)
        mesh = merge(parts)
        return person.in_place(replace(mesh, reflectivity=np.full_like(mesh.reflectivity, cloth)))

    body = dressed(now)
    heights = body.vertices[:, 2]
    legs = body.vertices[(heights > 0.1) & (heights < 0.45)]
    middle = (legs.min(axis=0) + legs.max(axis=0)) / 2
    prop = now.prop and now.in_place(now.prop)
    return Member(complex(*middle[:2]), body, dressed(before) if before else body, prop)


def _trouser_legs(rng: Rng, figure: Figure) -> list[Mesh]:
    """Cloth hangs straight from the knee, in creases, where a bare leg tapers."""
    radius, taper = rng.uniform(0.031, 0.044) * figure.head_top, rng.uniform(0.75, 1.05)
    radius, creases = float(np.clip(radius, 0.04, 0.085)), rng.uniform(0.04, 0.2)
    legs = []
    for side in "lr":
        hip, knee, ankle = (figure.joint(f"{bone}_{side}") for bone in ("thigh", "calf", "foot"))
        middles: Array = np.array([ankle, (ankle + knee) / 2, knee, (knee + hip) / 2])
        girths = radius * np.array([taper, (1 + taper) / 2, 1, 1.15])[:, None, None]
        folds = 1 + creases * (rng.normal(size=(1, 12, 1)) + 0.6 * rng.normal(size=(4, 12, 1)))
        oval = circle(12) * (rng.uniform(0.95, 1.25), rng.uniform(0.8, 1.05), 0)
        legs.append(loft(middles[:, None] + girths * folds * oval))
    return legs


def _skirt(rng: Rng, figure: Figure) -> Mesh:
    """Or a long coat: it falls in folds from the hips, round both legs."""
    hem, folds = rng.uniform(0.06, 0.3) * figure.head_top, rng.uniform(0.02, 0.12)
    vertices = figure.mesh.vertices
    outline = circle(28) * (1 + folds * rng.normal(size=(28, 1)))
    rings = []
    for height in np.linspace(hem, 0.45 * figure.head_top, 3):
        gaps = np.abs(vertices[:, 2] - min(height, 0.33 * figure.head_top))  # under the hands
        band = vertices[gaps < gaps.min() + 0.04]
        low, high = band.min(axis=0), band.max(axis=0)
        ring = (low + high) / 2 + outline * np.maximum(0.55 * (high - low), 0.075 * figure.head_top)
        rings.append(ring * (1, 1, 0) + (0, 0, height))
    return loft(np.array(rings))
