"""The image, its Compose file, and a release made by an installed package."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from containers import ROOT, built_wheelhouse, docker, run, unique_name
from release.robots import eventually

from passerby.release.folder import open_release
from passerby.release.service import CONFINEMENT

pytestmark = pytest.mark.system

LOOK_AROUND = """
import importlib.util, json, os, pathlib, shutil
from importlib.util import cache_from_source as cached
libraries = pathlib.Path("/opt/passerby/lib")
unwanted = "Cython dvc jax onnx open3d pandas prefect scipy sklearn passerby.training".split()
print(json.dumps({
    "uid": os.getuid(),
    "compilers": [name for name in ("cc", "gcc", "g++", "ld") if shutil.which(name)],
    "libraries": [name for name in unwanted if importlib.util.find_spec(name)],
    "uncompiled": [p.name for p in libraries.rglob("*.py") if not os.path.exists(cached(p))],
    "pins": sorted(p.stem.lower() for p in libraries.glob("*.dist-info")),
}))
"""
LIST_PACKAGES = """
from importlib.metadata import distributions
for each in distributions():
    print(each.name.lower().replace("_", "-"), each.version)
"""


def test_it_holds_only_what_the_node_needs(image):
    found = json.loads(
        docker("run", "--rm", "--network=none", "--entrypoint=python3", image, "-c", LOOK_AROUND)
    )
    assert found["uid"] != 0
    assert found["compilers"] == found["libraries"] == found["uncompiled"] == []
    pins = (ROOT / "requirements.txt").read_text().replace("-", "_").replace("==", "-").split()
    assert len(found["pins"]) > 5
    assert set(found["pins"]) <= set(pins)


def test_it_adds_at_most_200_mb_to_its_base(image, base_image):
    sizes = docker("image", "inspect", "--format={{.Size}}", image, base_image).split()
    assert int(sizes[0]) - int(sizes[1]) <= 200e6


def test_it_passes_its_self_test_with_nowhere_to_write(image):
    said = docker(
        "run", "--rm", "--network=none", *CONFINEMENT, image, "selftest", "--budget-ms=inf"
    )
    assert "of the known frame's 4 people found" in said


def test_compose_runs_it_and_it_is_healthy_only_with_frames(image, new_robot, tmp_path):
    has_plugin = (
        subprocess.run(["docker", "compose", "version"], capture_output=True).returncode == 0
    )
    compose = ["docker", "compose"] if has_plugin else ["docker-compose"]
    compose += ["--project-name", unique_name(), "--file", ROOT / "deploy/compose.yaml"]
    # The image's own check, but not after waiting 10 s for each.
    (tmp_path / "sooner.yaml").write_text("services: {passerby: {healthcheck: {interval: 1s}}}")
    compose += ["--file", tmp_path / "sooner.yaml"]
    chosen = os.environ | {"PASSERBY_IMAGE": image, "PASSERBY_NETWORK": new_robot.network}
    try:
        run(*compose, "up", "--detach", env=chosen)
        node = run(*compose, "ps", "--quiet", env=chosen)

        def last_check():
            checks = json.loads(docker("inspect", "--format={{json .State.Health.Log}}", node))
            return (checks[-1]["ExitCode"], checks[-1]["Output"].split(":")[0]) if checks else None

        eventually(lambda: last_check() == (1, "waiting"))
        new_robot.switch_camera_on(image)
        eventually(lambda: last_check() == (0, "working"))
        assert docker("inspect", "--format={{.HostConfig.ReadonlyRootfs}}", node) == "true"
    finally:
        run(*compose, "down", env=chosen)


def test_an_installed_package_makes_a_release_with_no_checkout(image, base_image, tmp_path):
    site = tmp_path / "site"
    steps = ["egg_info", f"--egg-base={tmp_path}", "build_py", f"--build-lib={site}"]
    run(sys.executable, "setup.py", "--quiet", *steps, cwd=ROOT)  # what a wheel is made of
    for kernel in (ROOT / "src").rglob("*.so"):
        shutil.copy(kernel, site / kernel.relative_to(ROOT / "src"))
    assert not any(path.is_symlink() for path in site.rglob("*"))
    start = (
        f"from passerby.cli import main; assert {str(site)!r} in main.__file__; exit(main.main())"
    )
    options = ["--bundled", "--base-image", base_image, "--wheelhouse", built_wheelhouse()]
    installed = os.environ | {"PYTHONPATH": str(site)}
    run(sys.executable, "-c", start, "release", "1.0", *options, cwd=tmp_path, env=installed)

    release = tmp_path / "releases/1.0"
    run("sha256sum", "--check", "--strict", "SHA256SUMS", cwd=release)
    assert open_release(release).image.top_files() == {
        f"opt/passerby/lib/passerby/bundled/{name}": (release / name).read_bytes()
        for name in ("depth.onnx", "laser.onnx", "places.onnx")
    }

    # The bill of materials agrees with what dpkg and Python say in a container.
    components = json.loads((release / "bom.cdx.json").read_text())["components"]
    listed = {f"{each['name']} {each['version']}" for each in components if "purl" in each}
    ask = "run", "--rm", "--network=none"
    debian = docker(*ask, "--entrypoint=dpkg-query", image, "-Wf", "${Package} ${Version}\\n")
    python = docker(*ask, "--entrypoint=python3", image, "-c", LIST_PACKAGES)
    assert listed == {*debian.splitlines(), *python.splitlines()}


def test_the_shell_scripts_pass_shellcheck():
    scripts = [*ROOT.glob("scripts/*"), ROOT / "deploy/install-libraries"]
    run("shellcheck", *scripts, ROOT / "src/passerby/release/robot.sh")
