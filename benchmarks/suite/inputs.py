"""Inputs that nothing was tuned to: each run simulates its own, when a section asks for them."""

import math
from dataclasses import replace
from functools import cached_property
from itertools import count, islice

import numpy as np

from passerby import Camera, Mount, Scan, open_source
from passerby.recordings.folder import write_recording
from passerby.recordings.maps import write_map
from passerby.recordings.scans import write_scans
from passerby.simulation.chance import generator
from passerby.simulation.depth.recording import simulate_frames
from passerby.simulation.depth.sensors import random_sensor
from passerby.simulation.laser.sequence import simulate_sequence
from passerby.simulation.places.recording import random_plan
from passerby.training.parameters import read_parameters

CROWD = 30
HD = Camera(1280, 720, 900, 900, 639.5, 359.5, mount=Mount(1.1, 5, 0))


def changed(settings, **changes):
    return settings.model_copy(update=changes)


class Inputs:
    """Each is a path in `folder`."""

    def __init__(self, folder, seed):
        self.folder, self.seed = folder, seed
        self._parameters = read_parameters()

    def rng(self, purpose):
        return generator(self.seed, purpose, 0)

    @cached_property
    def shops(self):
        """The test split's kind of scene, through a Kinect2."""
        return self._written("shops", *self._simulated("shops", frames=14))

    @cached_property
    def large(self):
        return self._written("large", *self._simulated("large", camera=HD, frames=6))

    @cached_property
    def small(self):
        """The same scenes as `large`, with a tenth of the pixels."""
        frames = list(open_source(self.large))
        camera, step = frames[0].camera, math.sqrt(10)
        rows, columns = (np.arange(0, n - 1, step).round().astype(int) for n in (720, 1280))
        lens = {name: getattr(camera, name) / step for name in ("fx", "fy", "cx", "cy")}
        camera = replace(camera, width=len(columns), height=len(rows), **lens)
        return self._written(
            "small", camera, [(f.depth[np.ix_(rows, columns)], []) for f in frames]
        )

    @cached_property
    def crowd(self):
        """Three views of a hall, from above the heads, that each show at least `CROWD` people."""
        settings = changed(self._parameters.simulate, people_per_frame=(70, 70), empty_share=0)
        hall = {"places": {"hall": 1}, "mount_height_m": (2.2, 2.4), "typical_range_m": 8}
        camera, frames = self._simulated("crowd", settings, frames=100, **hall)
        full = (frame for frame in frames if sum(p.occlusion < 0.9 for p in frame[1]) >= CROWD)
        return self._written("crowd", camera, islice(full, 3))

    @cached_property
    def noise(self):
        rng, shape = self.rng("noise"), (HD.height, HD.width)
        frames = [(rng.integers(0, most, shape, np.uint16), []) for most in (4000, 20_000, 65_535)]
        return self._written("noise", HD, frames)

    def _simulated(self, name, settings=None, camera=None, **changes):
        rng, settings = self.rng(name), settings or self._parameters.simulate
        split = changed(settings.splits["test"], **changes)
        sensor = random_sensor(rng, split)
        if camera:  # binned, as the simulator's other cameras of this size are
            sensor = replace(sensor, stated=replace(camera, mount=sensor.stated.mount), binning=2)
        return sensor.stated, simulate_frames(rng, sensor, settings, split)

    def _written(self, name, camera, frames):
        write_recording(self.folder / name, camera, frames)
        return self.folder / name

    @cached_property
    def _sweeps(self):
        """Of ten drives, since the time follows the clutter."""
        drives = (simulate_sequence(f"bench {self.seed}", index) for index in count())
        whole = (d for d in drives if len(d[0][0].ranges) * d[0][0].angle_step > 0.99 * math.tau)
        return [scan.ranges for drive in islice(whole, 10) for scan, _ in drive[:40]]

    def scans(self, beams, length=400):
        """Whole turns, resampled to this many beams."""
        path = self.folder / f"{length}-scans-of-{beams}.mcap"
        if not path.exists():
            sweeps = [r[np.arange(beams) * len(r) // beams] for r in self._sweeps]
            angles = -math.pi, math.tau / beams
            scans = (Scan(k, 1 + k / 10, sweeps[k % len(sweeps)], *angles) for k in range(length))
            write_scans(path, scans)
        return path

    def building(self, copies):
        """One floor plan, side by side this many times."""
        grid, _ = random_plan(self.rng("plan"), "laser_built", hallway=False)
        tiles = math.gcd(copies, 2), copies // math.gcd(copies, 2)
        grid = replace(grid, free=np.tile(grid.free, tiles), occupied=np.tile(grid.occupied, tiles))
        (folder := self.folder / f"building-{copies}").mkdir()
        write_map(folder, grid)
        return folder, int(grid.free.sum())

    def saved(self, name, array):
        np.save(path := self.folder / f"{name}.npy", array)
        return path


def points_of(frame):
    """Rows and columns of optical-frame points, with NaN for no reading."""
    metres = np.where(frame.depth > 0, frame.depth * frame.unit_m, np.nan)
    return (frame.camera.rays() * metres[..., None]).astype(np.float32)


def loose_points_of(frame):
    return points_of(frame)[frame.depth > 0]
