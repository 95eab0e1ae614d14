"""What is timed in Python. A job imports its own libraries, so that no other's take up memory."""

import json
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

import passerby
from passerby.model import BUNDLED, Model

ROUNDS = 3
MOST_READINGS = {"depth": 100, "cloud": 100, "scan": 400}
REPEATS = 10  # of an input that is a single reading


class TimedModel(Model):
    seconds = 0.0

    def __init__(self, task):
        super().__init__(BUNDLED / f"{task}.onnx")

    def run(self, *arguments, **inputs):
        start = time.process_time()
        result = super().run(*arguments, **inputs)
        TimedModel.seconds += time.process_time() - start
        return result


def _readings(path):
    source = passerby.open_source(path)
    return list(islice(source, MOST_READINGS[source.kind]))


def _on_frames(make, paths):
    for path in paths:
        frames = _readings(path)
        work = make(frames[0].camera)
        yield from (partial(work, frame.depth) for frame in frames)


def detector(*paths):
    return _on_frames(partial(passerby.Detector, model=TimedModel("depth")), paths)


def open3d(*paths):
    from passerby.depth.settings import DepthSettings
    from passerby.training.timing import open3d_front_end

    settings = TimedModel("depth").settings(DepthSettings)
    return _on_frames(partial(open3d_front_end, settings=settings), paths)


def perceiver(path, *options):
    perceive = passerby.Perceiver(track="--track" in options)
    return [partial(perceive, reading) for reading in _readings(path)]


def projector(path):
    from passerby.sensors.projection import CloudProjector

    return [partial(CloudProjector(), passerby.Cloud(0, None, np.load(path)))] * REPEATS


def open3d_projector(path, camera_yaml):
    import open3d as o3d

    camera = passerby.Camera.from_yaml(camera_yaml)
    matrix = o3d.core.Tensor([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
    cloud = o3d.t.geometry.PointCloud(o3d.core.Tensor(np.load(path).reshape(-1, 3)))
    size = camera.width, camera.height
    return [partial(cloud.project_to_depth_image, *size, matrix, depth_max=65)] * REPEATS


def tracker(path):
    """The file holds a row of people's positions for each frame at 30 Hz."""
    walk = [
        passerby.People([passerby.Person.from_legs(x, y, 0.95) for x, y in positions])
        for positions in np.load(path).tolist()
    ]
    track, stamps = passerby.Tracker(), iter(np.arange(ROUNDS * len(walk)) / 30)
    for people in walk:
        yield lambda people=people: track(people, next(stamps))


def laser(path):
    detect = passerby.LaserDetector(model=TimedModel("laser"))
    return [partial(detect, scan) for scan in _readings(path)]


def places(path):
    where = passerby.PlaceLabeller(model=TimedModel("places"))
    for scan in _readings(path):
        with suppress(passerby.PasserbyError):  # one in the open shows no place
            where(scan)
            yield partial(where, scan)


def decode(path):
    """The whole input, by the usual library and with no checks."""
    path = Path(path)
    if files := sorted(path.glob("depth/*.png")):
        from PIL import Image

        return [lambda: sum(np.asarray(Image.open(file)).size for file in files)]
    if files := sorted(path.glob("*.p[cl][dy]")):  # binary, so their bytes are the points
        return [lambda: sum(np.fromfile(file, np.float32).size for file in files)]
    if path.suffix == ".npy":
        return [lambda: sum(np.array(frame).size for frame in np.load(path, "r"))]
    if path.suffix == ".log":
        return [lambda: np.loadtxt(path, usecols=range(1, 722))]
    return [partial(_decode_bag, path)]


def _decode_bag(path):
    from rosbags.highlevel import AnyReader

    from passerby.ros.messages import typestore

    with AnyReader([path]) as bag:
        deserialize = typestore().deserialize_cdr if bag.is2 else bag.deserialize
        for connection, _, data in bag.messages():
            deserialize(data, connection.msgtype)


def _seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


if __name__ == "__main__":
    works = list(globals()[sys.argv[1]](*sys.argv[2:]))
    TimedModel.seconds = 0.0
    rounds = {"decode": 1, "open3d": 2}.get(sys.argv[1], ROUNDS)  # these take seconds
    each = np.min([[_seconds(work) for work in works] for _ in range(rounds)], axis=0)
    print(json.dumps([each.tolist(), TimedModel.seconds / rounds / len(works)]))
