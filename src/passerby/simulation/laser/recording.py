"""One simulated recording of a laser: one scanner, and a new place to stand for every scan."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import open3d as o3d

from passerby.files import atomically
from passerby.recordings.labels import LASER_COLUMNS, SCANS, Label, format_labels
from passerby.recordings.scans import write_scans
from passerby.sensors.readings import Scan
from passerby.simulation.chance import Rng, generator, weighted
from passerby.simulation.laser.crowd import PAUSE_S, Member, random_crowd
from passerby.simulation.laser.scanners import Hits, Scanner, random_scanner
from passerby.simulation.laser.settings import LaserSimulationSettings, LaserSplitSettings
from passerby.simulation.laser.shin_level import add_litter, robot_parts
from passerby.simulation.world.bodies import Body, random_body
from passerby.simulation.world.building import Building
from passerby.simulation.world.layouts import random_building
from passerby.simulation.world.shapes import Array, Mesh, merge

_NOTHING_M = 200.0
_HIGHEST_M = 0.9  # no beam gets above this
_TILT = math.radians(0.4)
_ON_THE_BODY_M, _ARMS_LENGTH_M = 0.15, 0.5
_OUTDOORS_SHARE, _ROBOT_IN_VIEW_SHARE, _NEAR_SOMEBODY_SHARE = 0.1, 0.5, 0.45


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
    rays = _rays(rng, scanner, places, yaws, rng.uniform(*settings.height_m, len(places)))
    robot = None
    if rng.random() < _ROBOT_IN_VIEW_SHARE:
        own = _rays(rng, scanner, np.zeros(1, complex), np.zeros(1), np.array([0.3]))
        robot, _ = _cast(own, [robot_parts(rng)], [])

    takes = []
    moments = [[m.earlier_body for m in crowd]] * settings.pairs + [[m.body for m in crowd]]
    for people in moments:
        hits, owners = _cast(rays, fixed, people)
        if robot:
            hidden = robot.ranges < hits.ranges
            pairs = zip(vars(robot).values(), vars(hits).values(), strict=True)
            hits = Hits(*(np.where(hidden, *pair) for pair in pairs))
            owners[hidden] = -1
        takes.append(scanner.measure(rng, hits))
    on_body = np.abs(takes[-1][..., None] - hits.ranges) < _ON_THE_BODY_M
    owners = np.where(on_body, owners, -1).max(axis=-1)
    for k, (place, yaw) in enumerate(zip(places, yaws, strict=True)):
        returns = np.bincount(owners[k] + 1, minlength=len(crowd) + 1)[1:]
        labels, points = [], takes[-1][k] * np.exp(1j * scanner.ray_angles().mean(axis=1))
        for index in np.flatnonzero(returns):
            at = complex((crowd[index].place - place) * np.exp(-1j * yaw))
            seen = points[owners[k] == index]
            if np.abs(seen - at).min() > _ARMS_LENGTH_M:  # only a hand or a hem is in view
                at = complex(seen[len(seen) // 2])
            faint = returns[index] < settings.min_returns or abs(at) > settings.max_range_m
            labels.append(Label(at.real, at.imag, ignore=bool(faint)))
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


def _rays(rng: Rng, scanner: Scanner, places: Array, yaws: Array, heights: Array) -> Array:
    angles = (yaws[:, None, None] + scanner.ray_angles()).astype(np.float32)
    rays = np.empty((*angles.shape, 6), np.float32)
    rays[..., :3] = np.column_stack([places.real, places.imag, heights])[:, None, None]
    rays[..., 3], rays[..., 4] = np.cos(angles), np.sin(angles)
    pitch, roll = rng.normal(0, _TILT, (2, len(places), 1, 1))
    rays[..., 5] = pitch * rays[..., 3] + roll * rays[..., 4]
    return rays


def _cast(rays: Array, fixed: Sequence[Mesh], people: Sequence[Mesh]) -> tuple[Hits, Array]:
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
