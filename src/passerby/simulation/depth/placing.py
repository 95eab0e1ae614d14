"""Chooses where the camera stands, and fills its view with people."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial.distance import cdist

from passerby.simulation.chance import Rng, pick, weighted
from passerby.simulation.depth.rendering import Viewpoint
from passerby.simulation.settings import Posture, SplitSettings
from passerby.simulation.world.bodies import Body
from passerby.simulation.world.building import Building, Spot
from passerby.simulation.world.people import Person, random_person, seated_person
from passerby.simulation.world.shapes import Array

_TRIES = 150
_WHERE = {"open": 0.42, "edge": 0.29, "group": 0.23, "spot": 0.06}


def _headings(degrees: Array) -> Array:
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def _at_height(points: Array, height: float) -> Array:
    return np.concatenate([points, np.full((*points.shape[:-1], 1), height)], axis=-1)


def _positions(spots: Sequence[Spot]) -> Array:
    return np.array([(spot.x, spot.y) for spot in spots]).reshape(-1, 2)


def random_viewpoint(rng: Rng, building: Building, height: float, wanted_m: float) -> Viewpoint:
    """A free place from which the camera can see about as far as wanted."""
    points = rng.uniform(0, (building.length, building.width), (400, 2))
    clearance = building.clearance(points)
    points = points[clearance >= min(0.35, clearance.max())][:60]
    # Robots mostly drive along the walls and aisles.
    wander = rng.normal(0, 1, len(points)) * pick(rng, (8, 20, 90))
    yaws = 90 * rng.integers(4, size=len(points)) + wander
    fans = points[:, None] + _headings(yaws[:, None] + np.array([-18, -8, 0, 8, 18]))
    free = building.free_share(_at_height(points[:, None], height), _at_height(fans, height))
    free = np.minimum(free, wanted_m)
    score = (free.max(axis=1) + free.mean(axis=1)) * rng.uniform(0.7, 1, len(points))
    # Of the open views, prefer those with furniture a few metres ahead.
    ahead = points[:, None] + (fans - points[:, None]) * rng.uniform(1.5, 4.5, (len(points), 5, 1))
    indoors = ((ahead > 0.2) & (ahead < (building.length - 0.2, building.width - 0.2))).all(axis=2)
    score += 0.5 * (indoors & (building.clearance(ahead) == 0)).sum(axis=1)
    best = int(score.argmax())
    return Viewpoint(float(points[best, 0]), float(points[best, 1]), float(yaws[best]))


@dataclass
class Crowd:
    """The people of one frame, added one at a time."""

    rng: Rng
    building: Building
    viewpoint: Viewpoint
    eye_height: float
    half_view_deg: float
    far_m: float
    split: SplitSettings
    people: list[Person] = field(default_factory=list)
    _surfaces: list[Array] = field(default_factory=list)

    def fill(self, bodies: Sequence[Body], count: int) -> list[Person]:
        """Adds up to `count` people; a cramped view holds fewer."""
        for _ in range(count):
            body, posture = pick(self.rng, bodies), weighted(self.rng, self.split.postures)
            if posture == "other" and self.rng.random() < 0.9 and self._seat(body):
                continue
            if not self._stand(body, posture, weighted(self.rng, _WHERE)):
                self._stand(body, posture, "open")
        return self.people

    @property
    def _camera(self) -> Array:
        return np.array([self.viewpoint.x, self.viewpoint.y])

    def _seat(self, body: Body) -> bool:
        seats = [spot for spot in self._shuffled_spots() if spot.seat_height is not None]
        for index in self._usable(_positions(seats), 0.95)[:3]:
            seat = seats[index]
            if self._admit(seated_person(self.rng, body, seat, seat.seat_height or 0.0)):
                return True
        return False

    def _shuffled_spots(self) -> list[Spot]:
        spots = self.building.spots
        return [spots[index] for index in self.rng.permutation(len(spots))]

    def _stand(self, body: Body, posture: Posture, where: str) -> bool:
        points = self._proposals(where)
        clearance = self.building.clearance(points)
        points = points[(clearance > 0.15) & (clearance < (0.45 if where == "edge" else np.inf))]
        chest = body.stature * (0.65 if posture == "standing" else 0.4)
        points = points[self._usable(points, chest)[:6]]
        if not len(points):
            return False
        person = random_person(self.rng, body, posture, at_edge=where == "edge")
        return any(
            self._admit(
                replace(person, x=x, y=y, yaw=self._heading(person, np.array([x, y]), where))
            )
            for x, y in points.tolist()
        )

    def _proposals(self, where: str) -> Array:
        rng = self.rng
        if where == "spot":
            points = _positions([s for s in self._shuffled_spots() if s.seat_height is None])
            return points + rng.normal(0, 0.08, points.shape)
        if where == "group" and self.people:
            friend = pick(rng, self.people)
            offsets = _headings(rng.uniform(0, 360, 20)) * rng.uniform(0.42, 0.85, (20, 1))
            return np.asarray(offsets + np.array([friend.x, friend.y]))
        if self.far_m > 10 and rng.random() < self.split.far_share:
            ranges = rng.triangular(5, 9, self.far_m, 4 * _TRIES)
        elif rng.random() < 0.04:
            ranges = rng.uniform(0.6, 1.3, _TRIES)
        else:
            ranges = rng.lognormal(math.log(self.split.typical_range_m), 0.4, _TRIES)
        bearings = self.viewpoint.yaw + self.half_view_deg * rng.uniform(-1.03, 1.03, len(ranges))
        return np.asarray(self._camera + _headings(bearings) * ranges[:, None])

    def _usable(self, points: Array, chest: float) -> Array:
        """The indices of the points that are in view and, most of the time, in plain sight."""
        offsets = points - self._camera
        ranges = np.linalg.norm(offsets, axis=1)
        ahead = offsets @ _headings(np.array(self.viewpoint.yaw))
        usable = (ranges > 0.55) & (ranges < self.far_m)
        usable &= ahead > ranges * math.cos(math.radians(self.half_view_deg + 2))
        shy = self.rng.random() < 0.8
        for other in self.people:
            x, y = other.x - self.viewpoint.x, other.y - self.viewpoint.y
            usable &= np.hypot(*(offsets - (x, y)).T) > 0.4
            if shy:
                aside = np.abs(offsets[:, 0] * y - offsets[:, 1] * x)
                usable &= aside > 0.36 * np.maximum(ranges, math.hypot(x, y))
        indices = np.flatnonzero(usable)
        if not len(indices):
            return indices
        target = _at_height(points[indices], chest * pick(self.rng, (0.7, 1.0, 1.3)))
        free = self.building.free_share(_at_height(self._camera, self.eye_height), target)
        return np.asarray(indices[free > 1 - 0.3 / ranges[indices]])

    def _heading(self, person: Person, point: Array, where: str) -> float:
        rng = self.rng
        if where == "edge":
            nearest = self.building.towards_nearest(point)
            if person.activity == "rest":
                return nearest + 180
            if person.activity in ("grasp", "up", "squat", "bend", "stoop"):
                return nearest + rng.normal(0, 35)
            return nearest + 90 * pick(rng, (-1, 0, 1, 2)) + rng.normal(0, 15)
        if where == "group" and self.people and rng.random() < 0.5:
            friend = min(self.people, key=lambda other: math.dist((other.x, other.y), point))
            return friend.yaw + rng.normal(0, 12)
        return rng.uniform(0, 360)

    def _admit(self, person: Person) -> bool:
        """Adds the person unless they would go through furniture, somebody else or the camera."""
        surface = person.in_place(person.figure.mesh).vertices[::9]
        if person.prop is not None:
            prop = person.in_place(person.prop).vertices
            if self.building.clearance(prop).min() == 0:
                return False
            surface = np.concatenate([surface, prop[::4]])
        if np.linalg.norm(surface[:, :2] - self._camera, axis=1).min() < 0.3:
            return False
        if any(cdist(surface, other).min() < 0.06 for other in self._surfaces):
            return False
        if self._in_furniture(person, surface):
            return False
        self.people.append(person)
        self._surfaces.append(surface)
        return True

    def _in_furniture(self, person: Person, surface: Array) -> bool:
        joint = person.figure.joint
        if person.activity == "sit":
            # The seat touches all over, so ask only for room in front of it.
            hips = np.array([person.x, person.y, joint("thigh_l")[2] + 0.03])
            knees = hips + _at_height(_headings(np.array(person.yaw)), 0) * joint("calf_l")[0]
            return bool(self.building.free_share(hips, knees[None])[0] < 1)
        core = np.array([person.x, person.y, joint("spine_03")[2]])
        # Soft bodies may press a little into what they touch.
        return bool(self.building.free_share(core, surface[surface[:, 2] > 0.06]).min() < 0.9)
