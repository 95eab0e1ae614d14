"""How much a plane looks like a floor. No cue depends on which way up the image is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from passerby.sensors.floor_planes import Plane, Sketch
from passerby.sensors.kernels.planes import band_m

Cues = dict[str, NDArray[np.floating]]

# Log-odds for each unit of a cue, from `benchmarks/floor.py weights` on simulated frames alone.
WEIGHTS = {
    "any plane": -1.7,
    "looking up": -5.8,
    "looking steeply down": -9.5,
    "lens very high": -2.8,
    "seen beneath it": -17.4,
    "extent": 0.8,
    "slanted surfaces": -3.6,
    "ceiling under 2 m": -7.1,
    "ceiling over 2 m": 5.0,
    "things under 0.5 m": 3.4,
    "things at 0.5 to 1.2 m": 10.6,
    "things that face up": -2.4,
    "upright outlines": 7.2,
    "outlines over 2 m": -6.0,
}


def log_odds(sketch: Sketch, planes: Sequence[Plane]) -> list[float]:
    cues = measure_cues(sketch, planes)
    return list(np.sum([weight * cues[name] for name, weight in WEIGHTS.items()], axis=0))


def measure_cues(sketch: Sketch, planes: Sequence[Plane]) -> Cues:
    """Each cue has a value for each plane, as if that were the floor."""
    stacked = np.array(planes, np.float32)
    ups, lens_heights = stacked[:, :3], stacked[:, 3]
    pitches = np.degrees(np.arcsin(np.clip(-ups[:, 2], -1, 1)))
    return {
        "any plane": np.ones(len(planes)),
        "looking up": np.maximum(-5 - pitches, 0) / 20,
        "looking steeply down": np.maximum(pitches - 45, 0) / 20,
        "lens very high": np.maximum(lens_heights - 2.3, 0),
        **_surface_cues(sketch.surfels, ups, lens_heights[:, None]),
        **_outline_cues(sketch, ups, lens_heights[:, None]),
    }


def _surface_cues(
    surfels: NDArray[np.float32], ups: NDArray[np.float32], lens_heights: NDArray[np.float32]
) -> Cues:
    points, normals = surfels[:, :3].T.copy(), surfels[:, 3:].T.copy()
    heights, facing = ups @ points + lens_heights, ups @ normals
    band, total = band_m(points[2]), len(surfels)
    near = np.abs(heights) < 2 * band
    on = near & (facing > 0.85)
    size, beneath = _count(on) + 1, _count(heights < -3 * band)
    # The room is the large planes with nothing behind them, and things are all the rest.
    room = near[(beneath < 0.02 * total) & (size > 0.03 * total)].any(axis=0)
    things = ~room & ~near & (heights > 0)
    all_things = _count(things) + 0.03 * total
    others = ~near & normals.any(axis=0)
    overhead = facing < -0.9
    squareness = np.abs(facing)
    weights = on.astype(np.float32)
    variance = weights @ (points**2).sum(axis=0) / size
    variance -= ((weights @ points.T / size[:, None]) ** 2).sum(axis=1)
    return {
        "seen beneath it": np.minimum(beneath / size, 1),
        "extent": np.log(np.sqrt(np.maximum(variance, 0)) + 0.05),
        "slanted surfaces": _count(others & (squareness > 0.3) & (squareness < 0.9))
        / (_count(others) + 30),
        "ceiling under 2 m": np.sqrt(_count(overhead & (heights < 2)) / total),
        "ceiling over 2 m": np.sqrt(_count(overhead & (heights > 2.1) & (heights < 4.5)) / total),
        "things under 0.5 m": _count(things & (heights < 0.5)) / all_things,
        "things at 0.5 to 1.2 m": _count(things & (heights > 0.5) & (heights < 1.2)) / all_things,
        "things that face up": _count(things & (facing > 0.8)) / all_things,
    }


def _outline_cues(
    sketch: Sketch, ups: NDArray[np.float32], lens_heights: NDArray[np.float32]
) -> Cues:
    """Outlines are mostly the sides of what stands, and few are overhead."""
    down, across = (
        _outlines(sketch.nearness, sketch.rays),
        _outlines(sketch.nearness.T, sketch.rays.swapaxes(0, 1)),
    )
    points = np.vstack([down, across])
    upwards = ups[:, None, :2] - points[:, :2] / points[:, 2:] * ups[:, None, 2:]  # in the image
    vertical = upwards[..., 1] ** 2 / ((upwards**2).sum(axis=2) + 1e-9)
    sideways = np.hstack([0.5 - vertical[:, : len(down)], vertical[:, len(down) :] - 0.5])
    total = len(points) + 20
    return {
        "upright outlines": sideways.sum(axis=1) / total,
        "outlines over 2 m": _count(ups @ points.T + lens_heights > 2) / total,
    }


def _outlines(nearness: NDArray[np.float32], rays: NDArray[np.float32]) -> NDArray[np.float32]:
    """The points on the near side of each jump in depth from one row to the next."""
    steps = np.abs(nearness[1:] - nearness[:-1])
    one, other = nearness[1:-2], nearness[2:-1]
    nearer = np.maximum(one, other)
    least = np.maximum(0.08 * nearer, 2 * np.minimum(steps[:-2], steps[2:]))
    jumps = (steps[1:-1] > least) & (one * other > 0) & np.isfinite(rays[1:-2, :, 0])
    return np.asarray(rays[1:-2][jumps] / nearer[jumps, None])


def _count(chosen: NDArray[np.bool_]) -> NDArray[np.float32]:
    return np.asarray(chosen.sum(axis=1, dtype=np.int32), np.float32)
