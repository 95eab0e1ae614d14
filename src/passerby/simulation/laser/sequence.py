"""A simulated drive: a laser's scans in a row, among people who walk, wait and never move."""

import math
from collections.abc import Sequence
from typing import get_args

import numpy as np

from passerby.recordings.labels import Label
from passerby.sensors.readings import Scan
from passerby.simulation.actors import Actor
from passerby.simulation.chance import Rng, generator, pick, weighted
from passerby.simulation.depth.rendering import Viewpoint
from passerby.simulation.laser import beams
from passerby.simulation.laser.crowd import dress, random_crowd, resized
from passerby.simulation.laser.scanners import Scanner, random_scanner
from passerby.simulation.laser.settings import LaserSimulationSettings
from passerby.simulation.laser.shin_level import add_litter, random_thing
from passerby.simulation.settings import Place
from passerby.simulation.walks import STEPS_PER_S, Stage, random_drive
from passerby.simulation.world.bodies import random_body
from passerby.simulation.world.layouts import random_building
from passerby.simulation.world.shapes import Array

SECONDS = 8
RATES_HZ = (10, 7.5, 15, 10, 6)  # by turns
# Fixed here, so that the figures do not move with the training's parameters.
_SCENES = LaserSimulationSettings(
    seed=0,
    scanners={"safety": 0.3, "compact": 0.35, "cheap": 0.35},
    height_m=(0.1, 0.6),
    postures={"standing": 0.9, "squatting": 0.04, "other": 0.06},
    child_share=0.08,
    empty_share=0.15,
    max_range_m=8,
    min_returns=3,
    pairs=False,
    splits={},
)
_PARKED_SHARE, _OUTDOORS_SHARE, _RUNAWAY_SHARE = 0.25, 0.1, 0.2
_MOST_STANDERS, _ROBOTS_ROOM_M = 3, 0.6


def simulate_sequence(split: str, index: int) -> list[tuple[Scan, list[Label]]]:
    """It depends on nothing but the split's name and the index. In some, a thing that is nobody
    rolls about as a person would, as a trolley or another robot does."""
    rng = generator(0, f"laser sequence {split}", index)
    scanner, height = random_scanner(rng, weighted(rng, _SCENES.scanners)), rng.uniform(0.1, 0.6)
    building = random_building(rng, pick(rng, get_args(Place)))
    add_litter(rng, building)
    drive = random_drive(rng, building, height, SECONDS * STEPS_PER_S)
    drive = drive[:1] * len(drive) if rng.random() < _PARKED_SHARE else drive
    every = round(STEPS_PER_S / RATES_HZ[index % len(RATES_HZ)])
    places, yaws = _sweeps(rng, scanner, drive, every)
    rays = beams.aim(rng, scanner, places, yaws, np.full(len(places), height))

    body, empty = random_body(rng), rng.random() < _SCENES.empty_share
    crowd = [] if empty else random_crowd(rng, building, [body], _SCENES)
    standers = [m for m in crowd if np.abs(places - m.place).min() > _ROBOTS_ROOM_M]
    standers = standers[:_MOST_STANDERS]
    fixed = building.parts[2:] if rng.random() < _OUTDOORS_SHARE else building.parts
    scenery, _ = beams.cast(rays, [*fixed, *(m.prop for m in standers if m.prop)], [])
    robot = beams.random_robot(rng, scanner)
    runaways = [random_thing(rng).mesh] if rng.random() < _RUNAWAY_SHARE else []
    stage = Stage(building, 160, 7)
    stage.fill(rng, drive[STEPS_PER_S], len(runaways) + (0 if empty else int(rng.integers(1, 5))))
    walkers = stage.walkers[len(runaways) :]
    actors = [(Actor(rng, resized(rng, body)), int(rng.integers(2**32))) for _ in walkers]

    shots = []
    for step, view in enumerate(drive):
        for walker in stage.walkers:
            walker.step(rng, stage, view, drive[min(step + 2 * STEPS_PER_S, len(drive) - 1)])
        if step % every:
            continue
        k, people = step // every, list(standers)
        for (actor, clothes), walker in zip(actors, walkers, strict=True):
            people.append(dress(np.random.default_rng(clothes), actor(walker)))
        things = [
            thing.moved((at.place.real, at.place.imag, 0), math.degrees(at.heading))
            for thing, at in zip(runaways, stage.walkers, strict=False)
        ]
        hits, owners = scenery[k : k + 1], np.full_like(rays[:1, ..., 0], -1, int)
        if things or people:
            hits, owners = beams.behind(
                hits, *beams.cast(rays[k : k + 1], things, [m.body for m in people])
            )
        hits, owners = beams.behind(robot, hits, owners)
        ranges = scanner.measure(rng, hits)
        here, ahead = places[k].mean(), np.exp(1j * yaws[k].mean())
        labels = beams.label(
            scanner.points(ranges[0]),
            beams.owners_of(ranges, hits, owners)[0],
            [complex((member.place - here) / ahead) for member in people],
            _SCENES.min_returns,
            _SCENES.max_range_m,
        )
        stamp = round(100 + step / STEPS_PER_S, 4)
        shots.append((Scan(k, stamp, ranges[0], scanner.first_angle, scanner.step), labels))
    return shots


def _sweeps(
    rng: Rng, scanner: Scanner, drive: Sequence[Viewpoint], every: int
) -> tuple[Array, Array]:
    """Each beam's place and yaw: the robot goes on while the mirror turns. A scanner may face any
    way, and turn faster than it publishes."""
    turns = (scanner.ray_angles().mean(axis=1) / math.tau) * pick(rng, (1, 1, 0.4))
    steps = np.arange(0, len(drive), every)[:, None] + every * turns
    known = np.arange(len(drive))
    places = np.interp(steps, known, [complex(view.x, view.y) for view in drive])
    yaws = np.interp(steps, known, [view.yaw for view in drive]) + pick(rng, (0, 0, 45, 180))
    return places, np.radians(yaws)
