"""A simulated sequence: a robot that drives among people who keep their identity."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from passerby.recordings.labels import Label
from passerby.recordings.writer import RecordingWriter
from passerby.sensors.pose import Pose
from passerby.simulation.actors import Actor
from passerby.simulation.chance import Rng, generator, weighted
from passerby.simulation.depth.rendering import Viewpoint, render
from passerby.simulation.depth.sensors import Sensor, random_sensor
from passerby.simulation.settings import CalibrationErrors, SplitSettings
from passerby.simulation.walks import STEPS_PER_S, Stage, random_drive
from passerby.simulation.world.bodies import random_body
from passerby.simulation.world.layouts import random_building
from passerby.simulation.world.people import Person
from passerby.simulation.world.shapes import Array

SECONDS = 8
RATES_HZ = (10, 15, 10, 30)  # by turns
# Fixed here, so that the tracker's figures do not move with the training's parameters.
_SCENES = SplitSettings(
    recordings=0,
    frames=1,
    places={"shop": 0.4, "hall": 0.3, "office": 0.15, "corridor": 0.15},
    sensors={"kinect2": 0.4, "structured_light": 0.3, "stereo": 0.15, "short_tof": 0.15},
    postures={"standing": 1},
    mount_height_m=(0.7, 1.8),
    max_roll_deg=2,
    typical_range_m=4,
    far_share=0,
    max_range_m=8,
    errors=CalibrationErrors(height_m=0.01, tilt_deg=0.3, scale=0.005),
)


@dataclass(frozen=True)
class Shot:
    """Everybody has a label. Those who are wholly hidden or out of view have an occlusion of 1."""

    depth: Array
    stamp: float
    odometry: Pose
    labels: list[Label]


def write_sequence(destination: Path, split: str, index: int) -> None:
    """Writes a recording that depends on nothing but the split's name and the index."""
    sensor, shots = simulate_sequence(split, index)
    with RecordingWriter(destination, sensor.stated) as recording:
        for shot in shots:
            recording.add(shot.depth, shot.stamp, shot.odometry, shot.labels)


def simulate_sequence(split: str, index: int) -> tuple[Sensor, Iterator[Shot]]:
    """Each shot is rendered when it is asked for."""
    rng = generator(0, f"sequence {split}", index)
    sensor = random_sensor(rng, _SCENES)
    return sensor, _shots(rng, sensor, RATES_HZ[index % len(RATES_HZ)])


def _shots(rng: Rng, sensor: Sensor, rate_hz: int) -> Iterator[Shot]:
    height = sensor.mount.height_m
    building = random_building(rng, weighted(rng, _SCENES.places), lowest_ceiling=height + 0.25)
    drive = random_drive(rng, building, height, SECONDS * STEPS_PER_S)
    half_view = math.degrees(math.atan(sensor.live_rays[..., 0].max()))
    stage = Stage(building, half_view, min(_SCENES.max_range_m, sensor.far_m))
    stage.fill(rng, drive[STEPS_PER_S], int(rng.integers(3, 7)))
    actors = [Actor(rng, random_body(rng, child=rng.random() < 0.1)) for _ in stage.walkers]
    for step, (view, odometry) in enumerate(zip(drive, _odometry(rng, drive), strict=True)):
        soon = drive[min(step + 2 * STEPS_PER_S, len(drive) - 1)]
        for walker in stage.walkers:
            walker.step(rng, stage, view, soon)
        if step % (STEPS_PER_S // rate_hz) == 0:
            people = [actor(walker) for actor, walker in zip(actors, stage.walkers, strict=True)]
            depth, seen = render(rng, sensor, building, view, people)
            labels = [_label(number, person, view, seen) for number, person in enumerate(people, 1)]
            yield Shot(depth, round(100 + step / STEPS_PER_S, 4), odometry, labels)


def _label(number: int, person: Person, view: Viewpoint, seen: list[Label]) -> Label:
    at = complex(person.x - view.x, person.y - view.y) * cmath.rect(1, -math.radians(view.yaw))
    hidden = Label(at.real, at.imag, person.figure.head_top, person.posture, 1.0)
    own = (label for label in seen if abs(complex(label.x, label.y) - at) < 1e-6)
    return replace(next(own, hidden), id=number)


def _odometry(rng: Rng, drive: list[Viewpoint]) -> Iterator[Pose]:
    """From an origin of its own, with wheels about 2% off and a heading that creeps."""
    place, yaw = complex(*rng.uniform(-20, 20, 2)), rng.uniform(-180, 180)
    stretch, overturn, creep = rng.normal((1, 1, 0), (0.02, 0.02, 0.3 / STEPS_PER_S)).tolist()
    for old, new in zip([drive[0], *drive], drive, strict=False):
        move = complex(new.x - old.x, new.y - old.y)
        place += move * cmath.rect(stretch, math.radians(yaw - old.yaw))
        yaw += (new.yaw - old.yaw) * overturn + creep + rng.normal(0, 0.03)
        yield Pose(place.real, place.imag, math.remainder(yaw, 360))
