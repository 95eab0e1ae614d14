"""The scripts and the workflows that call them."""

import json
import os
import re
import secrets
import socket
import subprocess
import sys
import tarfile
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import yaml
from containers import ROOT, run
from release.images import image_of
from release.robots import eventually

from passerby.release.folder import Release, write_release

WORKFLOWS = [*ROOT.glob(".github/workflows/*"), ROOT / "src/passerby/project/template/workflow.yml"]


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)
def test_only_publishing_may_write_and_no_expression_reaches_a_shell(path):
    workflow = yaml.safe_load(path.read_text())
    assert "write" not in workflow["permissions"].values()
    for name, job in workflow["jobs"].items():
        assert ("write" in job.get("permissions", {}).values()) == (name == "publish")
        assert not any("${{" in step.get("run", "") for step in job["steps"])


def fails(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode
    return done.stderr


def test_the_releases_must_be_of_the_wheels_version_and_model(tmp_path):
    files = {
        "pyproject.toml": 'version = "1.0"\n',
        "models/depth.onnx": "new",
        "src/passerby/bundled/depth.onnx": "old",
        "models/places.onnx": "new",
        "src/passerby/bundled/places.onnx": "old",
        ".venv/bin/passerby": '#!/bin/sh\nmkdir -p "$6" && echo "$@" > "$6/model-card.md"\n',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    script, rest = ROOT / "scripts/make-releases", ["dist", "amd64", "arm64"]
    assert "its version is not 1.1" in fails(script, "v1.1", *rest, cwd=tmp_path)
    assert "is not the bundled model" in fails(script, "v1.0", *rest, cwd=tmp_path)
    (tmp_path / "src/passerby/bundled/depth.onnx").write_text("new")
    assert "places.onnx: is not the bundled model" in fails(script, "v1.0", *rest, cwd=tmp_path)
    (tmp_path / "src/passerby/bundled/places.onnx").write_text("new")
    run(script, "v1.0", *rest, cwd=tmp_path)
    with tarfile.open(tmp_path / "dist/release-1.0-arm64.tar") as archive:
        asked = archive.extractfile("1.0-arm64/model-card.md").read()
    assert asked == b"release 1.0 --platform linux/arm64 --output releases/1.0-arm64\n"
    assert "linux/amd64" in (tmp_path / "dist/model-card.md").read_text()


@pytest.mark.system
def test_a_wheel_is_manylinux(tmp_path):
    """Of a package with one small extension, since the kernels take a minute to compile."""
    (tmp_path / "small.c").write_text("#include <stdlib.h>\nvoid *get(void) { return malloc(1); }")
    (tmp_path / "setup.py").write_text(
        "from setuptools import Extension, setup\n"
        "setup(name='small', ext_modules=[Extension('small', ['small.c'])])"
    )
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    run(ROOT / "scripts/make-wheel", "dist", cwd=tmp_path, env=os.environ | {"PATH": path})
    (wheel,) = (tmp_path / "dist").iterdir()
    assert re.search(rf"manylinux_2_\d+_{os.uname().machine}", wheel.name)


@pytest.fixture
def registry(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    storage = {"filesystem": {"rootdirectory": str(tmp_path / "registry")}}
    config, log = tmp_path / "registry.yml", tmp_path / "registry.log"
    config.write_text(
        yaml.safe_dump({"version": 0.1, "storage": storage, "http": {"addr": address}})
    )
    command = ["docker-registry", "serve", config]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as server:
        try:
            eventually(lambda: "listening" in log.read_text())
            yield address
        finally:
            server.terminate()


@pytest.mark.system
def test_two_architectures_are_pushed_as_one_image_and_never_again(registry, tmp_path):
    version, archives = f"0.{secrets.token_hex(4)}", []
    for architecture in ("amd64", "arm64"):
        image = image_of({"file": version.encode()}, architecture=architecture)
        write_release(tmp_path / architecture, Release(version, image), {})
        archives.append(tmp_path / f"{architecture}.tar")
        run("tar", "-cf", archives[-1], architecture, cwd=tmp_path)
    command = ROOT / "scripts/push-images", f"{registry}/passerby", f"v{version}", *archives
    private = os.environ | {"DOCKER_CONFIG": str(tmp_path / "docker")}
    run(*command, env=private)
    accept = {"Accept": "application/vnd.docker.distribution.manifest.list.v2+json"}
    request = Request(f"http://{registry}/v2/passerby/manifests/{version}", headers=accept)
    with build_opener(ProxyHandler({})).open(request) as answer:
        listed = json.load(answer)["manifests"]
    assert [each["platform"]["architecture"] for each in listed] == ["amd64", "arm64"]
    assert "never changed" in fails(*command, env=private)
