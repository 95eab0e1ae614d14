"""Depth images of boxes in a room, from any mount, and the same images from a turned camera."""

from dataclasses import replace

import numpy as np

from passerby.sensors.camera import Camera
from passerby.sensors.readings import Frame

CAMERA = Camera(240, 180, 170, 170, 119.5, 89.5)
ROOM = (-1, -2.4, 0), (6, 2.8, 3)


def table(x, y, length=0.8, width=1.4):
    corners = [(x + a, y + b) for a in (0, length - 0.06) for b in (0, width - 0.06)]
    legs = [((a, b, 0), (a + 0.06, b + 0.06, 0.72)) for a, b in corners]
    return [((x, y, 0.72), (x + length, y + width, 0.75)), *legs]


FURNITURE = [
    *table(2.8, 0.3),
    ((3.0, -1.5, 0), (3.5, -0.9, 1.2)),
    ((4.2, -0.6, 0), (4.6, -0.2, 0.9)),
    ((4.6, 1.6, 0), (5.2, 2.2, 1.8)),
]


def render(mount, boxes=FURNITURE, room=ROOM, noise=0.003, seed=0):
    """Millimetres. A box is two opposite corners in the floor frame. The floor has no end."""
    rays, lens = CAMERA.rays() @ mount.rotation().T, np.array([0, 0, mount.height_m])

    def crossings(box):
        with np.errstate(divide="ignore", invalid="ignore"):
            low, high = ((np.array(corner) - lens) / rays for corner in box)
        return np.minimum(low, high).max(axis=2), np.maximum(low, high).min(axis=2)

    depth = crossings(room or ((-99, -99, 0), (99, 99, 99)))[1]
    for enter, leave in map(crossings, boxes):
        depth = np.where((enter > 0) & (enter < np.minimum(leave, depth)), enter, depth)
    depth *= 1 + noise * np.random.default_rng(seed).normal(size=depth.shape)
    return np.where(depth < 10, depth * 1000 + 0.5, 0).astype(np.uint16)


def frames_of(depths, camera=CAMERA, **more):
    return [Frame(k, None, depth, camera, **more) for k, depth in enumerate(depths)]


def turned(camera, depths, quarters):
    """What the camera would have given, had it been rolled by so many right angles."""
    for _ in range(quarters):
        k1, k2, p1, p2, *rest = camera.lens()
        roll = (camera.mount.roll_deg + 270) % 360 - 180
        camera = Camera(
            *(camera.height, camera.width, camera.fy, camera.fx),
            *(camera.cy, camera.width - 1 - camera.cx, (k1, k2, -p2, p1, *rest)),
            mount=replace(camera.mount, roll_deg=roll),
        )
    return camera, [np.ascontiguousarray(np.rot90(depth, quarters)) for depth in depths]


def errors(mount, truth):
    """In metres and degrees."""
    cosine = np.clip(mount.rotation()[2] @ truth.rotation()[2], -1, 1)
    return np.array([abs(mount.height_m - truth.height_m), np.degrees(np.arccos(cosine))])
