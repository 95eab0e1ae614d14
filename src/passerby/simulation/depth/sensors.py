"""Random depth cameras, their mounts, and the errors in what is stated about them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from passerby.sensors.camera import KINECT2, Camera, Mount
from passerby.simulation.chance import Rng, pick, weighted
from passerby.simulation.depth.noise import Noise, Stereo, StructuredLight, TimeOfFlight
from passerby.simulation.settings import SensorKind, SplitSettings
from passerby.simulation.world.shapes import Array


@dataclass(frozen=True)
class Sensor:
    """A camera as it really is, and as its owner states it."""

    stated: Camera
    mount: Mount
    noise: Noise
    near_m: float
    far_m: float
    binning: int = 1  # matching windows resolve less than the image's pixels, so cast fewer rays
    border: tuple[float, ...] = (0, 0, 0, 0)  # blank shares: left, right, top, bottom
    depth_scale: float = 1.0
    focal_scale: float = 1.0

    @cached_property
    def rays(self) -> Array:
        """The true optical-frame ray, with z = 1, of each binned pixel."""
        full, step = self.stated.rays(), self.binning
        rays = (full[::step, ::step] + full[step - 1 :: step, step - 1 :: step]) / 2
        rays[..., :2] /= self.focal_scale
        return np.asarray(rays, np.float32)

    @cached_property
    def window(self) -> tuple[slice, slice]:
        """The binned rows and columns inside the blank border."""
        rows, columns = self.rays.shape[:2]
        left, right, top, bottom = self.border
        return (
            slice(int(top * rows), rows - int(bottom * rows)),
            slice(int(left * columns), columns - int(right * columns)),
        )

    @cached_property
    def live_rays(self) -> Array:
        """The rays that can give a reading."""
        return np.ascontiguousarray(self.rays[self.window])

    def image(self, depth: Array) -> Array:
        """The full-size image in millimetres, from readings in metres along the live rays."""
        binned = np.zeros(self.rays.shape[:2], np.uint16)
        binned[self.window] = depth * np.float32(1000 * self.depth_scale) + np.float32(0.5)
        if self.binning == 1:
            return binned
        return binned.repeat(self.binning, axis=0).repeat(self.binning, axis=1)


def random_sensor(rng: Rng, split: SplitSettings) -> Sensor:
    """A sensor of one of the split's kinds, mounted and slightly miscalibrated."""
    sensor = _model(rng, weighted(rng, split.sensors))
    stated = _mount(rng, split, sensor.stated)
    height, pitch, roll, depth, focal = np.clip(rng.normal(size=5), -2, 2).tolist()
    errors = split.errors
    return replace(
        sensor,
        stated=replace(sensor.stated, mount=stated),
        mount=Mount(
            stated.height_m + height * errors.height_m,
            stated.pitch_deg + pitch * errors.tilt_deg,
            stated.roll_deg + roll * errors.tilt_deg,
        ),
        depth_scale=1 + depth * errors.scale,
        focal_scale=1 + focal * errors.scale,
    )


def _mount(rng: Rng, split: SplitSettings, camera: Camera) -> Mount:
    low, high = split.mount_height_m
    height = low + (high - low) * rng.beta(1.4, 1.8)
    # Aimed at a body a few metres away, give or take a part of the field of view.
    aim = math.degrees(math.atan2(height - 0.95, rng.uniform(2.2, 5)))
    half_view = math.degrees(math.atan(camera.height / 2 / camera.fy))
    pitch = float(np.clip(aim + rng.normal(0.05, 0.17) * half_view, -20, 35))
    roll = rng.uniform(-1, 1) * split.max_roll_deg * (1 if rng.random() < 0.2 else 0.15)
    return Mount(round(height, 3), round(pitch, 2), round(roll, 2))


def _pinhole(rng: Rng, size: tuple[int, int], view_deg: tuple[float, float]) -> Camera:
    width, height = size
    focal = round(width / 2 / math.tan(math.radians(rng.uniform(*view_deg)) / 2), 2)
    cx, cy = (round(side * rng.normal(0.5, 0.008), 2) for side in size)
    return Camera(width, height, focal, focal, cx, cy)


def _time_of_flight(rng: Rng, reach_m: float, blur: float = 0.0) -> TimeOfFlight:
    return TimeOfFlight(
        reach_m=reach_m,
        jitter_m=rng.uniform(0.03, 0.06),
        vignetting=rng.uniform(1.5, 6),
        flying_share=rng.uniform(0.1, 0.9 if blur else 0.5),
        blur=blur,
    )


def _model(rng: Rng, kind: SensorKind) -> Sensor:
    level = Mount(1.0, 0.0, 0.0)
    if kind == "kinect2":
        return Sensor(KINECT2, level, _time_of_flight(rng, rng.uniform(28, 40)), 0.5, 18.75)
    if kind == "short_tof":
        camera = _pinhole(rng, pick(rng, ((320, 288), (320, 240), (384, 320))), (62, 95))
        noise = _time_of_flight(rng, rng.uniform(10, 22))
        return Sensor(camera, level, noise, 0.4, pick(rng, (4.5, 6.0, 8.0, 8.0, 10.0)))
    if kind == "small_tof":
        camera = _pinhole(rng, pick(rng, ((176, 132), (176, 144), (224, 172))), (44, 72))
        noise = _time_of_flight(rng, rng.uniform(10, 24), blur=rng.uniform(0.3, 1))
        return Sensor(camera, level, noise, 0.25, rng.uniform(5, 10))
    if kind == "structured_light":
        size = pick(rng, ((320, 240), (320, 240), (640, 480)))
        pattern = StructuredLight(
            reach_m=rng.uniform(8, 22),
            step=rng.uniform(0.002, 0.0034),
            baseline_m=pick(rng, (-1, 1)) * rng.uniform(0.03, 0.09),
            raggedness=rng.uniform(0.35, 0.9),
            edge_loss=rng.uniform(0, 0.8),
            warp=rng.uniform(0, 0.003),
        )
        registered = rng.random() < 0.6
        border = tuple(rng.uniform(0, (0.07, 0.08, 0.09, 0.03))) if registered else (0, 0.012, 0, 0)
        far = pick(rng, (4.5, 6.0, 8.0, 9.8, 9.8, 9.8))
        return Sensor(
            _pinhole(rng, size, (55, 66)), level, pattern, 0.5, far, size[0] // 320, border
        )
    sizes = {
        (424, 240, 1): 5,
        (320, 240, 1): 1,
        (640, 480, 2): 2,
        (848, 480, 2): 2,
        (1280, 720, 2): 0.6,
    }
    width, height, binning = weighted(rng, sizes)
    matcher = Stereo(
        waviness=rng.uniform(0.0012, 0.006),
        baseline_m=rng.uniform(0.05, 0.12),
        smear=rng.uniform(0.2, 1),
        hole_share=0.12 * rng.random() ** 2,
    )
    camera = _pinhole(rng, (width, height), (62, 95))
    band = (rng.uniform(0, 0.06), 0, 0, 0)
    return Sensor(camera, level, matcher, 0.3, rng.uniform(7, 14), binning, band)
