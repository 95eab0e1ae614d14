"""Triangle meshes, and the few solids that everything is built from. Angles are in degrees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import open3d as o3d
from numpy.typing import ArrayLike, NDArray

from passerby.simulation.chance import Rng

Array = NDArray[Any]

NO_RETURN = 0.001  # the reflectivity of glass, gloss and deep black

_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_SIDES = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
)
_BOX_TRIANGLES = np.concatenate([_SIDES[:, :3], _SIDES[:, [0, 2, 3]]])


def rotation(yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> Array:
    """Rz(yaw) Ry(pitch) Rx(roll), with x forward and z up: positive pitch leans forward."""
    a, b, c = math.radians(yaw), math.radians(pitch), math.radians(roll)
    ca, sa, cb, sb, cc, sc = (f(angle) for angle in (a, b, c) for f in (math.cos, math.sin))
    return np.array(
        [
            (ca * cb, ca * sb * sc - sa * cc, ca * sb * cc + sa * sc),
            (sa * cb, sa * sb * sc + ca * cc, sa * sb * cc - ca * sc),
            (-sb, cb * sc, cb * cc),
        ]
    )


@dataclass(frozen=True)
class Mesh:
    """Triangles, each with the share of infrared light that it returns."""

    vertices: Array
    triangles: Array
    reflectivity: Array

    def moved(
        self, offset: ArrayLike, yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0
    ) -> "Mesh":
        """Turned about the origin, then shifted."""
        vertices = self.vertices @ rotation(yaw, pitch, roll).T + np.asarray(offset)
        return Mesh(vertices, self.triangles, self.reflectivity)

    def raycaster(self) -> Any:
        """A single-threaded Open3D scene, whose primitive ids are this mesh's triangles."""
        scene = o3d.t.geometry.RaycastingScene(nthreads=1)
        scene.add_triangles(
            o3d.core.Tensor(self.vertices.astype(np.float32)),
            o3d.core.Tensor(self.triangles.astype(np.uint32)),
        )
        return scene


def merge(meshes: Sequence[Mesh]) -> Mesh:
    """All the meshes as one, in order."""
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]])
    shifts = np.repeat(starts, [len(mesh.triangles) for mesh in meshes])
    return Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([mesh.triangles for mesh in meshes]) + shifts[:, None],
        np.concatenate([mesh.reflectivity for mesh in meshes]),
    )


def material(rng: Rng, dark_share: float = 0.1) -> float:
    """A reflectivity: mostly ordinary, sometimes too dark to measure from afar."""
    if rng.random() < dark_share:
        return math.exp(rng.uniform(math.log(0.008), math.log(0.12)))
    return rng.uniform(0.3, 0.9)


def _solid(vertices: Array, triangles: Array, reflectivity: float) -> Mesh:
    return Mesh(vertices, triangles, np.full(len(triangles), reflectivity, np.float32))


def box(centre: ArrayLike, size: ArrayLike, reflectivity: float = 0.6) -> Mesh:
    """An axis-aligned box."""
    return _solid(_CORNERS * np.asarray(size) + np.asarray(centre), _BOX_TRIANGLES, reflectivity)


def boxes(centres: Array, sizes: ArrayLike, reflectivity: ArrayLike = 0.6) -> Mesh:
    """Many axis-aligned boxes at once."""
    count = len(centres)
    vertices = _CORNERS * np.broadcast_to(sizes, (count, 3))[:, None] + centres[:, None]
    triangles = _BOX_TRIANGLES + 8 * np.arange(count)[:, None, None]
    shades = np.repeat(np.broadcast_to(reflectivity, count), 12).astype(np.float32)
    return Mesh(vertices.reshape(-1, 3), triangles.reshape(-1, 3), shades)


def grid(xs: ArrayLike, ys: ArrayLike, zs: ArrayLike) -> Array:
    """Every combination of the coordinates, as rows."""
    columns = [np.atleast_1d(values) for values in (xs, ys, zs)]
    points = np.empty((*map(len, columns), 3))
    points[..., 0] = columns[0][:, None, None]
    points[..., 1] = columns[1][:, None]
    points[..., 2] = columns[2]
    return points.reshape(-1, 3)


@cache
def circle(sides: int) -> Array:
    """Points around the unit circle in the floor's plane."""
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return np.stack([np.cos(angles), np.sin(angles), np.zeros(sides)], axis=1)


@cache
def _tube_triangles(rings: int, sides: int) -> Array:
    here = np.arange(rings * sides).reshape(rings, sides)
    beside = np.roll(here, -1, axis=1)
    corners = [(here[:-1], beside[:-1], beside[1:]), (here[:-1], beside[1:], here[1:])]
    faces = [np.stack(corner, axis=-1).reshape(-1, 3) for corner in corners]
    fan = np.array([(0, side, side + 1) for side in range(1, sides - 1)])
    return np.concatenate([*faces, fan, fan + here[-1, 0]])


def loft(rings: Array, reflectivity: float = 0.6) -> Mesh:
    """A closed skin over rings of points, shaped (rings, sides, 3)."""
    return _solid(rings.reshape(-1, 3), _tube_triangles(*rings.shape[:2]), reflectivity)


def lathe(heights: ArrayLike, radii: ArrayLike, reflectivity: float = 0.6) -> Mesh:
    """An upright solid of revolution."""
    rings = circle(12) * np.asarray(radii, float)[:, None, None]
    rings[..., 2] = np.asarray(heights)[:, None]
    return loft(rings, reflectivity)


def rod(start: ArrayLike, end: ArrayLike, radius: float, reflectivity: float = 0.5) -> Mesh:
    """A thin bar between two points."""
    ends = np.array([start, end], float)
    x, y, z = ends[1] - ends[0]
    turn = rotation(math.degrees(math.atan2(y, x)), math.degrees(math.atan2(math.hypot(x, y), z)))
    return loft(ends[:, None] + radius * circle(5) @ turn.T, reflectivity)


def ripples(rng: Rng, points: Array, wavelength: float) -> Array:
    """A smooth random field of about unit deviation at the points."""
    waves = rng.normal(0, 3.6 / wavelength, (3, 5))
    return np.asarray(np.sin(points @ waves + rng.uniform(0, 7, 5)).sum(axis=-1) / 1.6)


@cache
def _sphere() -> Array:
    latitudes = np.linspace(-1.45, 1.45, 8)
    rings = circle(12) * np.cos(latitudes)[:, None, None]
    rings[..., 2] = np.sin(latitudes)[:, None]
    return np.asarray(rings)


def blob(
    rng: Rng,
    centre: ArrayLike,
    size: ArrayLike,
    reflectivity: float = 0.6,
    roundness: float = 1.0,
    lumps: float = 0.04,
) -> Mesh:
    """A lumpy solid: an ellipsoid at roundness 1, a padded box near 0.3."""
    unit = np.sign(_sphere()) * np.abs(_sphere()) ** roundness
    unit *= 1 + lumps * ripples(rng, unit, 1.5)[..., None]
    return loft(unit * np.asarray(size) / 2 + np.asarray(centre), reflectivity)
