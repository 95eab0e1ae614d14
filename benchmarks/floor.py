"""The floor fit and the health checks, on a folder of recordings with stated mounts.

floor.py accuracy FOLDER   fits with the mounts removed, and the checks with mistakes put in
floor.py speed FOLDER      the checks' time beside the detector's, and Open3D's plane fit
floor.py weights FOLDER    fits `WEIGHTS` in sensors/floor_cues.py; simulated recordings only
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from passerby.depth.detector import Detector
from passerby.model import load_model
from passerby.perception import Examiner
from passerby.recordings.opening import open_recording
from passerby.sensors.floor_cues import measure_cues
from passerby.sensors.floor_planes import Sketch, Sketcher, alike, plane_of
from passerby.sensors.floor_search import choose_floor, could_be_floor, possible_floors

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from rooms import errors, frames_of, turned

MODEL = load_model("depth")


def recordings(folder, frames=slice(None)):
    for path in sorted(folder.glob("*/camera.yaml")):
        recording = open_recording(path.parent)
        yield recording.camera, [recording.frame(k).depth for k in list(recording.images)[frames]]


def outcome(camera, depths, truth):
    """As `detect` would go through it. A fit is judged by its worst frame."""
    examine, frames = Examiner(model=MODEL), frames_of(depths, camera)
    examine.prime(frames)
    findings = list(map(examine, frames))
    problems = [problem for found in findings for problem in found.problems]
    if fatal := [problem.code for problem in problems if problem.fatal]:
        return f"refused: {fatal[0]}"
    if camera.mount:
        return "warned" if any(problem.code != "blind" for problem in problems) else "accepted"
    worst = np.max([errors(found.mount, truth) for found in findings if found.mount], axis=0)
    if (worst <= [0.05, 2]).all():
        return "within 5 cm, 2°"
    return "within 15 cm, 5°" if (worst < [0.15, 5]).all() else "wrong"


def accuracy(folder):
    tally = defaultdict(Counter)
    for camera, depths in recordings(folder):
        mount, few = camera.mount, depths[:3]
        cases = {
            "no mount": (camera, depths),
            "no mount, one frame": (camera, depths[:1]),
            "no mount, on its side": turned(camera, depths, 1),
            "no mount, upside down": turned(camera, depths, 2),
        }
        for name, (true, images) in cases.items():
            tally[name][outcome(replace(true, mount=None), images, true.mount)] += 1
        tally["stated mount"][outcome(camera, depths, mount)] += 1
        mistakes = {
            "30 cm too high": {"mount": replace(mount, height_m=mount.height_m + 0.3)},
            "pitch 10° off": {"mount": replace(mount, pitch_deg=mount.pitch_deg + 10)},
            "unit 5 times too large": {"depth_unit_m": 0.005},
            "unit 5 times too small": {"depth_unit_m": 0.0002},
        }
        for name, changes in mistakes.items():
            tally[name][outcome(replace(camera, **changes), few, mount)] += 1
    for name, counts in tally.items():
        print(f"{name:24}", dict(counts.most_common()))


def speed(folder):
    times = defaultdict(list)

    def timed(name, call, *arguments):
        start = time.perf_counter()
        call(*arguments)
        times[name].append((time.perf_counter() - start) * 1e3)

    def search(sketch):
        choose_floor(sketch, possible_floors(sketch), None, None)

    import open3d

    for camera, depths in recordings(folder, slice(4)):
        examine, detect = Examiner(model=MODEL), Detector(camera, MODEL)
        frames, sketch = frames_of(depths, replace(camera, mount=None)), Sketcher(camera)
        examine.prime(frames)
        for frame in frames * (12 // len(frames)):
            timed("detector", detect, frame.depth)
            timed("all checks, following the floor", examine, frame)
            timed("a search", search, sketch(frame.depth, camera.depth_unit_m))
        points = sketch(depths[0], camera.depth_unit_m).surfels[:, :3].astype(float)
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
        timed("Open3D's one largest plane", cloud.segment_plane, 0.04, 3, 1000)
    for name, values in times.items():
        median, slow = np.percentile(values, [50, 99])
        print(f"{name:32} median {median:.2f} ms, 99th percentile {slow:.2f} ms")


def choices(folder):
    """For each frame, its planes' cues and which are the floor. The last row is "none of them"."""
    for index, (camera, depths) in enumerate(recordings(folder, slice(None, None, 3))):
        floor, sketcher = plane_of(camera.mount), Sketcher(camera)
        sketches = [sketcher(depth, camera.depth_unit_m) for depth in depths]
        # One more, with a floor too dark to give readings.
        nearness, rays = sketches[index % len(sketches)].nearness, sketches[0].rays
        lit = rays @ floor[:3] + (floor[3] - 0.2) * nearness > 0
        for sketch in [*sketches, Sketch(nearness * lit, rays)]:
            if any(possible := list(map(could_be_floor, sketch.planes))):
                cues = measure_cues(sketch, sketch.planes)
                rows = np.column_stack(list(cues.values()))[possible]
                right = np.array([alike(plane, floor) for plane in sketch.planes])[possible]
                yield list(cues), np.vstack([rows, 0 * rows[0]]), np.append(right, not right.any())


def weights(folder):
    """A conditional logit: the chance of each choice is in proportion to exp(cues · weights)."""
    from scipy.optimize import minimize

    names, rows, right = zip(*choices(folder), strict=True)
    starts = np.cumsum([0, *map(len, rows[:-1])])
    cues, chosen = np.vstack(rows), np.concatenate(right)

    def loss(weights):
        odds = np.exp(cues @ weights)
        chances = np.add.reduceat(odds * chosen, starts) / np.add.reduceat(odds, starts)
        return -np.log(chances).sum() + 0.02 * weights @ weights

    for name, weight in zip(names[0], minimize(loss, np.zeros(len(names[0]))).x, strict=True):
        print(f'    "{name}": {weight:.1f},')


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (accuracy, speed, weights)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    tasks[arguments.task](arguments.folder)
