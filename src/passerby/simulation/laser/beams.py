"""Where a scanner's beams go, what they hit, and whom they show."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import open3d as o3d

from passerby.recordings.labels import Label
from passerby.simulation.chance import Rng
from passerby.simulation.laser.scanners import Hits, Scanner
from passerby.simulation.laser.shin_level import robot_parts
from passerby.simulation.world.shapes import Array, Mesh, merge

_NOTHING_M = 200.0
_HIGHEST_M = 0.9  # no beam gets above this
_TILT = math.radians(0.4)
_ON_THE_BODY_M, _ARMS_LENGTH_M = 0.15, 0.5
_ROBOT_IN_VIEW_SHARE = 0.5


def aim(rng: Rng, scanner: Scanner, places: Array, yaws: Array, heights: Array) -> Array:
    """`places` and `yaws` have a row for each scan, with one column or one for each beam."""
    angles = (yaws[..., None] + scanner.ray_angles()).astype(np.float32)
    rays = np.empty((*angles.shape, 6), np.float32)
    rays[..., 0], rays[..., 1] = places.real[..., None], places.imag[..., None]
    rays[..., 2] = heights[:, None, None]
    rays[..., 3], rays[..., 4] = np.cos(angles), np.sin(angles)
    pitch, roll = rng.normal(0, _TILT, (2, len(places), 1, 1))
    rays[..., 5] = pitch * rays[..., 3] + roll * rays[..., 4]
    return rays


def cast(rays: Array, fixed: Sequence[Mesh], people: Sequence[Mesh]) -> tuple[Hits, Array]:
    """Also which of the people each ray has hit, or -1."""
    mesh = merge([*fixed, *people])
    counts = [sum(len(part.triangles) for part in fixed), *(len(p.triangles) for p in people)]
    owners = np.repeat(np.arange(-1, len(people)), counts)
    low = (mesh.vertices[:, 2] < _HIGHEST_M)[mesh.triangles].any(axis=1)
    scene = replace(mesh, triangles=mesh.triangles[low]).raycaster()
    found = scene.cast_rays(o3d.core.Tensor.from_numpy(rays), nthreads=1)
    ranges = np.clip(found["t_hit"].numpy(), 0.01, _NOTHING_M)
    triangles, hit = found["primitive_ids"].numpy(), ranges < _NOTHING_M
    facing = np.abs(np.einsum("...i,...i", found["primitive_normals"].numpy(), rays[..., 3:]))
    hits = Hits(ranges, mesh.reflectivity[low].take(triangles, mode="clip") * hit, facing)
    return hits, np.where(hit, owners[low].take(triangles, mode="clip"), -1)


def random_robot(rng: Rng, scanner: Scanner) -> Hits | None:
    """What the scanner sees of the robot that carries it, if anything."""
    if rng.random() >= _ROBOT_IN_VIEW_SHARE:
        return None
    own = aim(rng, scanner, np.zeros((1, 1), complex), np.zeros((1, 1)), np.array([0.3]))
    return cast(own, [robot_parts(rng)], [])[0]


def behind(things: Hits | None, hits: Hits, owners: Array) -> tuple[Hits, Array]:
    """Whatever of `things` is nearer hides the `hits`, and is nobody."""
    if things is None:
        return hits, owners
    hidden = things.ranges < hits.ranges
    pairs = zip(vars(things).values(), vars(hits).values(), strict=True)
    return Hits(*(np.where(hidden, *pair) for pair in pairs)), np.where(hidden, -1, owners)


def owners_of(ranges: Array, hits: Hits, owners: Array) -> Array:
    """From each ray's to each measured beam's. One that is split at an edge is nobody's."""
    on_body = np.abs(ranges[..., None] - hits.ranges) < _ON_THE_BODY_M
    return np.asarray(np.where(on_body, owners, -1).max(axis=-1))


def label(
    points: Array, owners: Array, people: Sequence[complex], min_returns: int, max_range_m: float
) -> list[Label]:
    """Of one scan. Its `points`, and the middles of the `people`, are in the scanner's frame."""
    returns, labels = np.bincount(owners + 1, minlength=len(people) + 1)[1:], []
    for index in np.flatnonzero(returns).tolist():
        at, seen = people[index], points[owners == index]
        if np.abs(seen - at).min() > _ARMS_LENGTH_M:  # only a hand or a hem is in view
            at = complex(seen[len(seen) // 2])
        faint = returns[index] < min_returns or abs(at) > max_range_m
        labels.append(Label(at.real, at.imag, ignore=bool(faint)))
    return labels
