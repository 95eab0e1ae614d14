"""A simulated garment workshop, seen by a scanning lidar. No bundled model learns from either."""

import math
from dataclasses import dataclass

import numpy as np

from passerby import Camera, Mount
from passerby.recordings.folder import write_recording
from passerby.simulation.chance import generator, weighted
from passerby.simulation.depth.placing import Crowd, random_viewpoint
from passerby.simulation.depth.rendering import render
from passerby.simulation.depth.sensors import Sensor
from passerby.simulation.world.bodies import random_body
from passerby.simulation.world.building import Building, Piece
from passerby.simulation.world.shapes import blob, box, lathe, material, merge, rod

SIZE = np.array([18.0, 12.0, 3.6])
MOUNT = Mount(1.1, 4.0, 0.0)
STAFF = 7  # bodies in a recording


@dataclass(frozen=True)
class ScanningLidar:
    """A mirror sweeps the rows to and fro, so odd rows lag. Single shots are noisy or lost."""

    lag_pixels: int = 3
    jitter_m: float = 0.025
    lost_share: float = 0.25

    def __call__(self, rng, view):
        depth = view.depth.copy()
        depth[1::2] = np.roll(depth[1::2], self.lag_pixels, axis=1)
        depth += rng.normal(0, self.jitter_m, (len(depth), 1))  # each sweep has its own offset
        depth += rng.normal(0, self.jitter_m, depth.shape) * (1 + depth / 6)
        signal = view.reflectivity * view.facing * (14 / view.depth) ** 2
        return depth * ((rng.random(depth.shape) > self.lost_share) & (signal > 0.5))


SENSOR = Sensor(
    Camera(320, 240, 230, 230, 160, 120, mount=MOUNT), MOUNT, ScanningLidar(), 0.3, far_m=9.0
)


def dress_form(rng):
    """A headless torso on a pole, sometimes with a skirt pinned on."""
    top, shade = rng.uniform(1.4, 1.6), material(rng)
    parts = [
        lathe((0, 0.03, 0.04, top), (0.22, 0.22, 0.02, 0.02)),
        blob(rng, (0, 0, top - 0.24), (0.24, 0.42, 0.44), shade, 0.7),
        blob(rng, (0, 0, top - 0.58), (0.26, 0.36, 0.4), shade, 0.8),
        lathe((top - 0.05, top + 0.08), (0.05, 0.05), shade),
    ]
    if rng.random() < 0.5:
        parts.append(lathe((rng.uniform(0.2, 0.5), top - 0.5), (0.28, 0.16), shade))
    return Piece(merge(parts))


def fabric_rolls(rng):
    """Bolts that stand on end and lean together."""
    feet = rng.uniform(-0.22, 0.22, (rng.integers(2, 6), 2))
    tops = [(*foot * 0.4, rng.uniform(1.3, 1.9)) for foot in feet]
    return Piece(
        merge(
            [
                rod((*foot, 0), top, rng.uniform(0.07, 0.12), material(rng))
                for foot, top in zip(feet, tops, strict=True)
            ]
        )
    )


def offcut_sacks(rng):
    """A full sack with a smaller one on top."""
    height = rng.uniform(0.6, 0.85)
    low = blob(rng, (0, 0, height / 2), (0.55, 0.5, height), material(rng), 0.8, 0.1)
    high = blob(rng, (0.05, 0, height + 0.1), (0.3, 0.28, 0.3), material(rng), 1, 0.1)
    return Piece(merge([low, high]))


def steam_finisher(rng):
    """A shirt blown up on a frame, with its sleeves held out."""
    shade = material(rng)
    sleeves = [rod((0, side * 0.2, 1.45), (0, side * 0.6, 1.1), 0.07, shade) for side in (-1, 1)]
    shirt = blob(rng, (0, 0, 1.2), (0.3, 0.48, 0.75), shade, 0.7)
    return Piece(merge([box((0, 0, 0.4), (0.4, 0.35, 0.8)), shirt, *sleeves]))


def cutting_table(rng):
    length = rng.uniform(1.6, 3)
    legs = [box((0, side * (length / 2 - 0.1), 0.45), (0.9, 0.06, 0.9)) for side in (-1, 1)]
    cloth = blob(rng, (0, 0, 0.98), (0.7, length * 0.6, 0.15), material(rng), 0.5, 0.1)
    return Piece(merge([box((0, 0, 0.9), (1.1, length, 0.05)), cloth, *legs]))


def workshop(day):
    """The machines stay where they are. The rest is moved and replaced from day to day."""
    building = Building(*SIZE)
    building.parts.append(box(SIZE / 2, SIZE, 0.6))
    fixed = generator(0, "workshop", 0), {cutting_table: 3, steam_finisher: 2}, 14
    loose = generator(0, "day", day), {dress_form: 3, fabric_rolls: 3, offcut_sacks: 2}, 45
    for rng, catalogue, count in (fixed, loose):
        for _ in range(count):
            piece = weighted(rng, catalogue)(rng)
            building.add(piece, *rng.uniform(0.5, SIZE[:2] - 0.5), rng.uniform(0, 360))
    return building


def record(destination, settings, day, number, frames):
    """`settings` are the pipeline's, for how many people there are and how they stand."""
    rng, building = generator(day, "recording", number), workshop(day)
    bodies = [random_body(rng, child=False) for _ in range(STAFF)]
    half_view = math.degrees(math.atan(SENSOR.live_rays[..., 0].max()))
    fewest, most = settings.people_per_frame

    def frame():
        count = 0 if rng.random() < settings.empty_share else rng.integers(fewest, most + 1)
        viewpoint = random_viewpoint(rng, building, MOUNT.height_m, rng.uniform(3, 8))
        place = viewpoint, MOUNT.height_m, half_view, SENSOR.far_m, settings.splits["validation"]
        people = Crowd(rng, building, *place).fill(bodies, int(count))
        return render(rng, SENSOR, building, viewpoint, people)

    write_recording(destination, SENSOR.stated, (frame() for _ in range(frames)))
