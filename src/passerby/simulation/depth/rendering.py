"""Casts a sensor's rays at a building and its people, and labels what they hit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import open3d as o3d

from passerby.recordings.labels import IGNORED_OCCLUSION, Label
from passerby.simulation.chance import Rng
from passerby.simulation.depth.noise import View
from passerby.simulation.depth.sensors import Sensor
from passerby.simulation.world.building import Building
from passerby.simulation.world.people import Person
from passerby.simulation.world.shapes import Array, Mesh, grid, rotation

NOTHING_M = 60.0  # the depth of a ray that hits nothing
FEWEST_READINGS = 0.35  # below this share of readings, a person's dropouts count as hidden
_ASTRAY_M = 0.6

Box = tuple[slice, slice]


@dataclass(frozen=True)
class Viewpoint:
    """The floor frame's origin and heading, in degrees, in the building."""

    x: float
    y: float
    yaw: float


@dataclass(frozen=True)
class _Silhouette:
    box: Box
    depth: Array  # as if the person were alone; NOTHING_M beside them
    share_in_image: float


def render(
    rng: Rng, sensor: Sensor, building: Building, viewpoint: Viewpoint, people: Sequence[Person]
) -> tuple[Array, list[Label]]:
    """One depth image in millimetres, and a label for everybody with a visible pixel."""
    lens = _Lens(sensor, viewpoint)
    view = lens.cast(building.scene, building.mesh, (slice(None), slice(None)))
    silhouettes = [lens.draw(view, person.in_place(person.figure.mesh)) for person in people]
    for person in people:
        if person.prop is not None:
            lens.draw(view, person.in_place(person.prop))
    measured = sensor.noise(rng, view)
    measured *= (measured > sensor.near_m) & (measured < sensor.far_m)

    labels = []
    for person, silhouette in zip(people, silhouettes, strict=True):
        if silhouette is None or not (seen := _seen_share(silhouette, view, measured, sensor)):
            continue
        x, y, _ = rotation(-viewpoint.yaw) @ (person.x - viewpoint.x, person.y - viewpoint.y, 0)
        labels.append(Label(float(x), float(y), person.figure.head_top, person.posture, 1 - seen))
    return sensor.image(measured), labels


def _seen_share(silhouette: _Silhouette, view: View, measured: Array, sensor: Sensor) -> float:
    depth = silhouette.depth
    visible = (depth <= view.depth[silhouette.box]) & (depth > sensor.near_m)
    visible &= depth < sensor.far_m
    count = int(visible.sum())
    readings = measured[silhouette.box][visible]
    read = int((readings > 0).sum())
    if read < FEWEST_READINGS * count:
        count = read
    share = silhouette.share_in_image * count / max(1, int((depth < NOTHING_M).sum()))
    # A thin or dark body may give only flying pixels, which lie near whatever is beside it.
    on_body = (readings > 0) & (np.abs(readings - depth[visible]) < _ASTRAY_M)
    return share if on_body.any() else min(share, 1 - IGNORED_OCCLUSION)


class _Lens:
    """The sensor's rays in the building's frame."""

    def __init__(self, sensor: Sensor, viewpoint: Viewpoint) -> None:
        self.optical = sensor.live_rays
        self.turn = rotation(viewpoint.yaw) @ sensor.mount.rotation()
        self.origin = np.array([viewpoint.x, viewpoint.y, sensor.mount.height_m])
        # One product writes each ray's origin and direction, since the optical z is always 1.
        layout = np.zeros((3, 6), np.float32)
        layout[2, :3], layout[:, 3:] = self.origin, self.turn.T
        self.rays = self.optical @ layout

    def cast(self, scene: Any, mesh: Mesh, box: Box) -> View:
        rays = np.ascontiguousarray(self.rays[box])
        hits = scene.cast_rays(o3d.core.Tensor.from_numpy(rays), nthreads=1)
        normals, optical = hits["primitive_normals"].numpy(), self.optical[box]
        along = sum(normals[..., axis] * rays[..., 3 + axis] for axis in range(3))
        return View(
            depth=np.clip(hits["t_hit"].numpy(), 0.01, NOTHING_M),
            reflectivity=mesh.reflectivity.take(hits["primitive_ids"].numpy(), mode="clip"),
            facing=np.abs(along) / np.sqrt(1 + optical[..., 0] ** 2 + optical[..., 1] ** 2),
            rays=optical,
        )

    def draw(self, view: View, mesh: Mesh) -> _Silhouette | None:
        """Adds a mesh to the view, casting only the rays of its box in the image."""
        xs, ys = self._slopes(mesh.vertices - self.origin)
        rows, columns = self.optical.shape[:2]
        box = (
            _span(self.optical[:, [0, columns // 2, -1], 1], ys),
            _span(self.optical[[0, rows // 2, -1], :, 0].T, xs),
        )
        if any(span.start == span.stop for span in box):
            return None
        scene = mesh.raycaster()
        alone = self.cast(scene, mesh, box)
        nearer = alone.depth < view.depth[box]
        np.copyto(view.depth[box], alone.depth, where=nearer)
        np.copyto(view.reflectivity[box], alone.reflectivity, where=nearer)
        np.copyto(view.facing[box], alone.facing, where=nearer)
        whole = self._in_image(xs, ys).all()
        return _Silhouette(box, alone.depth, 1.0 if whole else self._share_in_image(scene, mesh))

    def _slopes(self, directions: Array) -> tuple[Array, Array]:
        x, y, z = (directions @ self.turn).T
        z = np.maximum(z, 1e-3)
        return x / z, y / z

    def _in_image(self, xs: Array, ys: Array) -> Array:
        left, right = (np.interp(ys, self.optical[:, i, 1], self.optical[:, i, 0]) for i in (0, -1))
        top, bottom = (np.interp(xs, self.optical[i, :, 0], self.optical[i, :, 1]) for i in (0, -1))
        return np.asarray((xs >= left) & (xs <= right) & (ys >= top) & (ys <= bottom))

    def _share_in_image(self, scene: Any, mesh: Mesh) -> float:
        """Samples the whole silhouette on an upright plane that faces the camera."""
        offsets = mesh.vertices - self.origin
        x, y, _ = offsets.mean(axis=0)
        facing = rotation(float(np.degrees(np.arctan2(y, x))))
        ahead, left, up = (offsets @ facing).T
        across, rise = left / np.maximum(ahead, 0.1), up / np.maximum(ahead, 0.1)
        samples = grid(
            1, np.linspace(across.min(), across.max(), 32), np.linspace(rise.min(), rise.max(), 64)
        )
        directions = samples @ facing.T
        rays = np.concatenate(np.broadcast_arrays(self.origin, directions), axis=1)
        hit = scene.test_occlusions(o3d.core.Tensor(rays.astype(np.float32)), nthreads=1).numpy()
        return float(self._in_image(*self._slopes(directions[hit])).sum() / max(1, hit.sum()))


def _span(slopes: Array, wanted: Array) -> slice:
    """The rows or columns, each given by its slopes at three places, that can see the points."""
    inside = np.flatnonzero((slopes.max(1) >= wanted.min()) & (slopes.min(1) <= wanted.max()))
    return slice(max(0, inside[0] - 2), inside[-1] + 3) if len(inside) else slice(0, 0)
