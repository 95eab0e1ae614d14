"""One simulated recording: one camera, and a new view with new people in every frame."""

import math
from collections.abc import Iterator
from pathlib import Path

from passerby.recordings.folder import write_recording
from passerby.recordings.labels import Label
from passerby.simulation.chance import Rng, generator, weighted
from passerby.simulation.depth.placing import Crowd, random_viewpoint
from passerby.simulation.depth.rendering import render
from passerby.simulation.depth.sensors import Sensor, random_sensor
from passerby.simulation.settings import SimulationSettings, SplitSettings
from passerby.simulation.world.bodies import random_body
from passerby.simulation.world.layouts import random_building
from passerby.simulation.world.shapes import Array

BODIES_PER_BUILDING = 7


def simulate_recording(
    destination: Path, settings: SimulationSettings, split: str, index: int
) -> None:
    """Writes a recording that depends on nothing but the settings, the split and the index."""
    rng = generator(settings.seed, split, index)
    sensor = random_sensor(rng, settings.splits[split])
    frames = simulate_frames(rng, sensor, settings, settings.splits[split])
    write_recording(destination, sensor.stated, frames)


def simulate_frames(
    rng: Rng, sensor: Sensor, settings: SimulationSettings, split: SplitSettings
) -> Iterator[tuple[Array, list[Label]]]:
    """Independent snapshots, each a depth image in millimetres with its labels."""
    height, far = sensor.mount.height_m, min(split.max_range_m, sensor.far_m)
    half_view = math.degrees(math.atan(sensor.live_rays[..., 0].max()))
    fewest, most = settings.people_per_frame
    for first in range(0, split.frames, settings.frames_per_building):
        building = random_building(rng, weighted(rng, split.places), lowest_ceiling=height + 0.25)
        bodies = [
            random_body(rng, child=rng.random() < settings.child_share)
            for _ in range(BODIES_PER_BUILDING)
        ]
        for _ in range(min(settings.frames_per_building, split.frames - first)):
            count = 0 if rng.random() < settings.empty_share else rng.integers(fewest, most + 1)
            # An empty frame is worth most when furniture is close.
            wanted = far if rng.random() < 2 * split.far_share else rng.uniform(3, 6)
            viewpoint = random_viewpoint(rng, building, height, wanted if count else 3.0)
            crowd = Crowd(rng, building, viewpoint, height, half_view, far, split)
            yield render(rng, sensor, building, viewpoint, crowd.fill(bodies, int(count)))
