"""A robot with a camera and two lasers in a plain room, and somebody who walks round it."""

import cmath
import math
from dataclasses import dataclass
from functools import cache

import bags
import numpy as np
import open3d as o3d
import rooms

from passerby.sensors.camera import Mount
from passerby.simulation.world import poses
from passerby.simulation.world.bodies import random_body
from passerby.simulation.world.skinning import posed

ROOM = (-4.5, -4, 0), (5, 4.2, 3)
CORRIDOR = (-12, -1, 0), (13, 1.1, 3)
MOUNT, LENS_AHEAD_M = Mount(1.1, 5), 0.1
STEPS, STEP_S = 60, 0.1
_LEG_M = 0.065


@dataclass(frozen=True)
class Lidar:
    frame: str
    place: complex = 0
    yaw_deg: float = 0
    sweep_deg: float = 360
    upside_down: bool = False

    @property
    def topic(self):
        return f"/{self.frame}/scan"

    def link(self, parent="base_footprint", pitch_deg=0):
        turn = self.yaw_deg, pitch_deg, 180 * self.upside_down
        return bags.tf(parent, self.frame, (self.place.real, self.place.imag, 0.25), turn)

    def sees(self, place):
        """A place on the robot's floor, in this laser's frame."""
        own = (place - self.place) * cmath.rect(1, -math.radians(self.yaw_deg))
        return own.conjugate() if self.upside_down else own

    def scan(self, people, stamp=bags.START, room=ROOM, robot=(0, 0)):
        """`robot` is its place and heading in the room, where the people are too."""
        angles = np.radians(np.arange(-self.sweep_deg / 2, self.sweep_deg / 2, 0.5))
        heading = cmath.rect(1, math.radians(robot[1]))
        origin = robot[0] + self.place * heading
        turns = math.radians(self.yaw_deg) + angles * (-1 if self.upside_down else 1)
        rays = heading * np.exp(1j * turns)
        walls = np.array(room)[:, :2, None] - np.array([[origin.real], [origin.imag]])
        with np.errstate(divide="ignore"):
            ranges = (walls / [rays.real, rays.imag]).max(axis=0).min(axis=0)
        for person in people:
            across = 0.12j * (person - origin) / abs(person - origin)
            for leg in (person - across, person + across):
                seen = (leg - origin) / rays
                hit = (np.abs(seen.imag) < _LEG_M) & (seen.real > 0)
                depth = seen.real - np.sqrt(np.abs(_LEG_M**2 - seen.imag**2))
                ranges = np.where(hit, np.minimum(depth, ranges), ranges)
        ranges += np.random.default_rng(round(stamp * 100)).normal(0, 0.005, len(ranges))
        limits = angles[0], angles[-1], math.radians(0.5), 0.0, 0.1, 0.05, 30.0
        arrays = ranges.astype(np.float32), np.empty(0, np.float32)
        return bags.new("sensor_msgs/LaserScan", bags.header(stamp, self.frame), *limits, *arrays)


FRONT = Lidar("front", 0.3 + 0.2j, 20, 240)
REAR = Lidar("rear", -0.3 - 0.2j, 200, 240, upside_down=True)


def walker(step):
    """From before the camera, round by the left to behind the robot, at 1.25 m/s."""
    return cmath.rect(2.5, -0.25 + 0.05 * step)


def links():
    tilt = 0, MOUNT.pitch_deg, 0
    return [
        bags.tf("base_footprint", "camera_link", (LENS_AHEAD_M, 0, MOUNT.height_m), tilt),
        bags.tf("camera_link", bags.OPTICAL, turn=(-90, 0, -90)),
        FRONT.link(),
        REAR.link(),
    ]


def moment(step):
    """By topic, with the image last."""
    time, camera = bags.START + step * STEP_S, rooms.CAMERA
    matrix = [camera.fx, 0, camera.cx, 0, camera.fy, camera.cy, 0, 0, 1]
    return {
        "/tf": bags.tf("odom", "base_footprint", stamp=time),
        **{lidar.topic: lidar.scan([walker(step)], time - 0.03) for lidar in (FRONT, REAR)},
        bags.INFO: bags.camera_info(camera.width, camera.height, matrix, time),
        bags.DEPTH: bags.image(_depth(step), time),
    }


def write(path, steps=range(STEPS), static=None, without=lambda topic, step: False):
    messages = [("/tf_static", bags.START, link) for link in static or links()]
    for index, step in enumerate(steps):
        time = bags.START + index * STEP_S
        for topic, message in moment(step).items():
            stamped = message.transforms[0] if topic == "/tf" else message
            stamped.header.stamp = bags.header(time, "").stamp
            if not without(topic, index):
                messages.append((topic, time, message))
    return bags.write_bag(path, messages, "mcap")


@cache
def _body():
    rng = np.random.default_rng(1)
    return posed(random_body(rng), poses.walking(rng, 0.1)).mesh


@cache
def _depth(step):
    room = rooms.render(MOUNT, [], ROOM, seed=step)
    place = walker(step) - LENS_AHEAD_M
    body = _body().moved((place.real, place.imag, 0), math.degrees(cmath.phase(place)) + 90)
    scene = o3d.t.geometry.RaycastingScene(1)
    scene.add_triangles(body.vertices.astype(np.float32), body.triangles.astype(np.uint32))
    rays = rooms.CAMERA.rays() @ MOUNT.rotation().T
    rays = np.dstack([np.broadcast_to([0, 0, MOUNT.height_m], rays.shape), rays])
    metres = scene.cast_rays(rays.astype(np.float32))["t_hit"].numpy()
    return np.minimum(room, metres * 1000).astype(np.uint16)
