"""The sections that run the command line: by the wall clock, with start-up, on every core."""

import sys
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.suite.formats import CLOUDS, IMAGES, carmen
from benchmarks.suite.processes import PASSERBY, calls, run
from benchmarks.suite.table import Row
from passerby import Camera

IMPORTS = "`import numpy, onnxruntime`"
LONG_RATIO = 1.3


def start(inputs):
    python, ours = run(sys.executable, "-c", "", rounds=7), run(PASSERBY, "--help", rounds=7)
    yield Row("all", "`--help`", "", ours.seconds, "Python", python.seconds, ours.peak_mb, 0.2)
    floor = run(sys.executable, "-c", IMPORTS.strip("`"), rounds=7).seconds
    for feature, name, path in (
        ("depth", "one frame", inputs.shops / "depth/000000.png"),
        ("laser", "one scan", inputs.scans(720, length=1)),
    ):
        ours = run(PASSERBY, "detect", path, rounds=7)
        yield Row(
            feature, "`detect`", name, ours.seconds, IMPORTS, floor, ours.peak_mb, floor + 0.3
        )


def formats(inputs):
    shops = inputs.shops
    each, tracked = (calls("perceiver", shops, *options).mean for options in ([], ["--track"]))
    for name, write in IMAGES.items():
        for count, target in ((100, None), (1000, LONG_RATIO)):
            with TemporaryDirectory(dir=inputs.folder) as folder:
                path = write(shops, count, Path(folder))
                title = f"{name}, {count} frames"
                yield _detect("depth", title, path, count, each, target)
                if write is IMAGES["PNG folder"]:
                    yield _detect("tracking", title, path, count, tracked, target)

    mount = "--mount", ",".join(map(str, astuple(Camera.from_yaml(shops / "camera.yaml").mount)))
    for name, write in CLOUDS.items():
        for count, target in ((30, None), (300, LONG_RATIO)):
            with TemporaryDirectory(dir=inputs.folder) as folder:
                path = write(shops, count, Path(folder))
                if count == 30:
                    each = calls("perceiver", path).mean
                yield _detect("depth", f"{name}, {count} clouds", path, count, each, target, *mount)

    each = calls("perceiver", inputs.scans(720)).mean
    for count, target in ((1000, None), (10_000, LONG_RATIO)):
        bag = inputs.scans(720, count)
        log = carmen(bag, inputs.folder / "scans.log")
        for name, path in {"MCAP": bag, "CARMEN log": log}.items():
            yield _detect("laser", f"{name}, {count} scans", path, count, each, target)


def _detect(feature, name, path, count, each_s, max_ratio, *options):
    track = ["--track"] if feature == "tracking" else []
    ours = run(PASSERBY, "detect", path, *track, *options)
    if len(ours.lines) != count:
        sys.exit(f"{name}: `passerby detect` gave {len(ours.lines)} lines.")
    floor, peer = max((calls("decode", path).mean, "decoding"), (count * each_s, "detection"))
    interface = f"`{' '.join(['detect', *track])}`"
    return Row(feature, interface, name, ours.seconds, peer, floor, ours.peak_mb, None, max_ratio)


def maps(inputs):
    for copies in (1, 10):
        folder, cells = inputs.building(copies)
        ours = run(PASSERBY, "places", folder, "--output", inputs.folder / "labels.png")
        reading = "import sys, numpy, onnxruntime, PIL.Image; PIL.Image.open(sys.argv[1]).load()"
        floor = run(sys.executable, "-c", reading, folder / "map.png").seconds
        name, peer = f"{cells:,} free cells", "the imports, and decoding"
        yield Row("places", "`places`", name, ours.seconds, peer, floor, ours.peak_mb)
