"""The sections for the node, the container and the pipeline."""

import json
import shutil
import subprocess
import sys
from statistics import median

import numpy as np

from benchmarks import image
from benchmarks import node as live
from benchmarks.suite.processes import calls, run
from benchmarks.suite.table import Missing, Row
from passerby import open_source
from passerby.training import layout

IMAGE = "passerby:latest"


def node(inputs):
    for feature, name, job, path in (
        ("depth", "405×228", "detector", inputs.small),
        ("depth", "Kinect2", "detector", inputs.shops),
        ("depth", "1280×720", "detector", inputs.large),
        ("laser", "720 beams", "laser", inputs.scans(720)),
        ("laser", "7200 beams", "laser", inputs.scans(7200)),
    ):
        with live.started(list(open_source(path))) as (robot, process, _):
            robot.stream(30, 1)
            seconds = np.median(robot.stream(30, 4)[:, 0]) / 1e3
            peak_mb = live.memory_mb(process, "VmHWM")
        alone = np.median(calls(job, path).each)
        name += " at 30 Hz, median"
        yield Row(feature, "node, tracking", name, seconds, "the detector alone", alone, peak_mb)


def container(_):
    if not (shutil.which("docker") and _succeeds("docker", "image", "inspect", IMAGE)):
        raise Missing(f"Docker does not answer, or has no {IMAGE}. Run `make image`.")
    first, floor = map(median, image.start_times(IMAGE))
    name, peer = "from start to first detection, median", "importing NumPy, onnxruntime and DDS"
    yield Row("depth", "container", name, first, peer, floor, limit=image.MAX_START_S)


def pipeline(_):
    """Training takes too long to repeat here, so these are the times that each stage last left."""
    if not (paths := sorted(layout.STAGE_TIMES.glob("*.json"), key=lambda p: p.stat().st_mtime)):
        raise Missing("no stage has run here. Run `make repro`.")
    floor = run(sys.executable, "-c", "from prefect import flow", rounds=2).seconds
    for path in paths:
        (task, stage), last = path.stem.split("-"), json.loads(path.read_bytes())
        name, peer = "`params.yaml`, as last run", "importing Prefect"
        yield Row(task, f"stage `{stage}`", name, last["seconds"], peer, floor, last["peak_mb"])
    dvc = sys.executable, "-m", "dvc"
    if not _succeeds(*dvc, "status", "--quiet"):
        raise Missing("only its `dvc repro`, which has work to do. Run `make repro`.")
    ours, floor = run(*dvc, "repro", rounds=2), run(*dvc, "version").seconds
    peer = "`dvc version`"
    yield Row("all", "`dvc repro`", "nothing to do", ours.seconds, peer, floor, ours.peak_mb, 5)


def _succeeds(*command):
    return subprocess.run(command, capture_output=True).returncode == 0
