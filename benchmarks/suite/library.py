"""The sections that call passerby from Python, on one core."""

import os
import subprocess
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.suite.inputs import CROWD, loose_points_of, points_of
from benchmarks.suite.processes import calls, run
from benchmarks.suite.table import Missing, Row
from passerby import open_source
from passerby.depth.settings import DepthSettings
from passerby.model import load_model

FRAME_S = 0.033
OPEN3D = "Open3D's front end"


def depth(inputs):
    row = partial(Row, "depth", "`Detector`")
    ours = {}
    for name, path in {
        "Kinect2, 512×424": inputs.shops,
        "405×228": inputs.small,
        "1280×720": inputs.large,
    }.items():
        ours[path] = found = calls("detector", path)
        yield row(name, found.mean, OPEN3D, calls("open3d", path).mean, found.peak_mb)
    large, small = ours[inputs.large], ours[inputs.small]
    yield row("1280×720", large.mean, "a tenth of the pixels", small.mean, max_ratio=10)
    for name, path in {
        f"{CROWD} people or more, worst frame": inputs.crowd,
        "noise at 1280×720, worst frame": inputs.noise,
    }.items():
        found, usual = calls("detector", path), ours[inputs.shops].mean
        yield row(name, found.each.max(), "a Kinect2 frame", usual, found.peak_mb, FRAME_S)


def real(_):
    folder = Path(os.environ.get("PASSERBY_REAL_DATA", ""), "depth")
    if not (paths := sorted(path.parent for path in folder.glob("*/camera.yaml"))):
        raise Missing("set PASSERBY_REAL_DATA to a folder that has recordings in `depth`.")
    row = partial(Row, "depth", "`Detector`")
    ours, theirs = calls("detector", *paths), calls("open3d", *paths)
    frames = f"{len(ours.each)} real frames"
    yield row(frames, ours.mean, OPEN3D, theirs.mean, max_ratio=1 / 20)
    yield row(f"the worst of {frames}", ours.each.max(), "their mean", ours.mean, max_ratio=3)


def pcl(inputs):
    """PCL is given the object band's points, so it is spared the back-projection."""
    program, settings = _pcl_program(), load_model("depth").settings(DepthSettings)
    bands, radii = settings.candidates, settings.descriptor
    for name, path in {"405×228": inputs.small, "1280×720": inputs.large}.items():
        files = []
        for frame in open_source(path):
            mount = frame.camera.mount
            points = loose_points_of(frame) @ mount.rotation().T + [0, 0, mount.height_m]
            inside = (points[:, 2] > bands.ground_band_m) & (points[:, 2] < bands.object_band_m)
            files.append(inputs.folder / f"{frame.number}.xyz")
            points[inside].astype(np.float32).tofile(files[-1])
        sizes = bands.voxel_m, radii.normal_radius_m, radii.feature_radius_m
        theirs = np.mean(list(map(float, run(program, *sizes, *files).lines)))
        yield Row(
            "depth", "`Detector`", name, calls("detector", path).mean, "PCL's front end", theirs
        )


def _pcl_program():
    source, program = Path(__file__).with_name("pcl_front_end.cpp"), Path("build/pcl_front_end")
    if not (headers := sorted(Path("/usr/include").glob("pcl-*"))):
        raise Missing("PCL is not installed. Run `scripts/apt-install libpcl-dev`.")
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        program.parent.mkdir(exist_ok=True)
        libraries = [f"-lpcl_{n}" for n in ("features", "filters", "search", "kdtree", "common")]
        flags = "-w", "-O2", f"-I{headers[-1]}", "-I/usr/include/eigen3"
        subprocess.run(["g++", *flags, source, *libraries, "-o", program], check=True)
    return program


def clouds(inputs):
    for path in (inputs.small, inputs.shops, inputs.large):
        frame = next(iter(open_source(path)))
        loose = inputs.saved("loose", points := loose_points_of(frame)[None])
        theirs = calls("open3d_projector", loose, path / "camera.yaml").mean
        for kind, file in {
            "organised": inputs.saved("grid", points_of(frame)),
            "loose": loose,
        }.items():
            ours, name = calls("projector", file), f"{points.shape[1]:,} points, {kind}"
            peer = "Open3D, given the camera"
            yield Row("depth", "a cloud's projection", name, ours.mean, peer, theirs, ours.peak_mb)


def tracking(inputs):
    rng, detector = inputs.rng("walk"), calls("detector", inputs.shops).mean
    for count in (3, 30):
        starts, velocities = rng.uniform(2, 14, (count, 2)), rng.uniform(-1, 1, (count, 2))
        walk = starts + velocities * np.arange(150)[:, None, None] / 30
        ours = calls("tracker", inputs.saved("walk", rng.normal(walk, 0.03)))
        name = f"{count} people"
        yield Row("tracking", "`Tracker`", name, ours.mean, "`Detector`", detector, ours.peak_mb)


def laser(inputs):
    yield _scan_row(inputs, "laser", "`LaserDetector`", 720, limit=0.3e-3)
    yield _scan_row(inputs, "laser", "`LaserDetector`", 7200)


def places(inputs):
    return (_scan_row(inputs, "places", "`PlaceLabeller`", beams) for beams in (720, 7200))


def _scan_row(inputs, task, interface, beams, limit=None):
    ours, peer = calls(task, inputs.scans(beams)), "its model alone"
    return Row(task, interface, f"{beams} beams", ours.mean, peer, ours.model, ours.peak_mb, limit)
