"""One simulated recording of a laser: one scanner, and a new place to stand for every scan."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from passerby.files import atomically
from passerby.recordings.labels import LASER_COLUMNS, SCANS, Label, format_labels
from passerby.recordings.scans import write_scans
from passerby.sensors.readings import Scan
from passerby.simulation.chance import Rng, generator, weighted
from passerby.simulation.laser import beams
from passerby.simulation.laser.crowd import PAUSE_S, Member, random_crowd
from passerby.simulation.laser.scanners import Scanner, random_scanner
from passerby.simulation.laser.settings import LaserSimulationSettings, LaserSplitSettings
from passerby.simulation.laser.shin_level import add_litter
from passerby.simulation.world.bodies import Body, random_body
from passerby.simulation.world.building import Building
from passerby.simulation.world.layouts import random_building
from passerby.simulation.world.shapes import Array

_OUTDOORS_SHARE, _NEAR_SOMEBODY_SHARE = 0.1, 0.45


def simulate_recording(
    destination: Path, settings: LaserSimulationSettings, split: str, index: int
) -> None:
    """Writes a recording that depends on nothing but the settings, the split and the index."""
    rng = generator(settings.seed, f"laser {split}", index)
    scanner = random_scanner(rng, weighted(rng, settings.scanners))
    bodies = [random_body(rng, child=rng.random() < settings.child_share) for _ in range(2)]
    scans: list[Scan] = []
    labels = {}
    for _ in range(settings.splits[split].buildings):
        for takes, people in _visit(rng, scanner, bodies, settings, settings.splits[split]):
            start = 1.0 + len(scans)
            for take, ranges in enumerate(takes):
                angles = scanner.first_angle, scanner.step
                scans.append(Scan(len(scans), start + take * PAUSE_S, ranges, *angles))
            labels[len(scans) - 1] = people
    with atomically(destination) as partial:
        partial.mkdir()
        write_scans(partial / SCANS, scans)
        (partial / "labels.csv").write_text(format_labels(labels, LASER_COLUMNS))


def _visit(
    rng: Rng,
    scanner: Scanner,
    bodies: Sequence[Body],
    settings: LaserSimulationSettings,
    split: LaserSplitSettings,
) -> Iterator[tuple[Sequence[Array], list[Label]]]:
    """The scans of one building, each with any that came just before it."""
    building = random_building(rng, weighted(rng, split.places))
    add_litter(rng, building)
    crowd = (
        [] if rng.random() < settings.empty_share else random_crowd(rng, building, bodies, settings)
    )
    # With no walls, ceiling or floor, most beams meet nothing.
    fixed = building.parts[2:] if rng.random() < _OUTDOORS_SHARE else building.parts
    fixed = [*fixed, *(member.prop for member in crowd if member.prop)]
    places = _stands(rng, building, crowd, split.scans_per_building)
    yaws = rng.uniform(0, math.tau, len(places))
    heights = rng.uniform(*settings.height_m, len(places))
    rays = beams.aim(rng, scanner, places[:, None], yaws[:, None], heights)
    robot = beams.random_robot(rng, scanner)

    takes = []
    moments = [[m.earlier_body for m in crowd]] * settings.pairs + [[m.body for m in crowd]]
    for people in moments:
        hits, owners = beams.behind(robot, *beams.cast(rays, fixed, people))
        takes.append(scanner.measure(rng, hits))
    owners = beams.owners_of(takes[-1], hits, owners)
    for k, (place, yaw) in enumerate(zip(places, yaws, strict=True)):
        middles = [complex((member.place - place) * np.exp(-1j * yaw)) for member in crowd]
        points = scanner.points(takes[-1][k])
        labels = beams.label(points, owners[k], middles, settings.min_returns, settings.max_range_m)
        yield [take[k] for take in takes], labels


def _stands(rng: Rng, building: Building, crowd: Sequence[Member], count: int) -> Array:
    """Places for the robot, as x + iy. Left to chance, few would be close to anybody."""
    tries, people = 40 * count, np.array([member.place for member in crowd])
    places = rng.uniform(0, building.length, tries) + 1j * rng.uniform(0, building.width, tries)
    if crowd:
        beside = rng.uniform(0.4, 2.2, tries) * np.exp(1j * rng.uniform(0, math.tau, tries))
        near = rng.random(tries) < _NEAR_SOMEBODY_SHARE
        places = np.where(near, rng.choice(people, tries) + beside, places)
    room = building.clearance(places.view(float).reshape(-1, 2))
    room *= np.abs(places[:, None] - people).min(axis=1, initial=np.inf) > 0.4
    return np.asarray(places[np.argsort(room < 0.25, kind="stable")[:count]])
