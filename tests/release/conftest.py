from contextlib import contextmanager

import pytest
from containers import base_image, docker, image, network, private_network, unique_name
from release.robots import Robot, sshd_in

from passerby.model import BUNDLED
from passerby.release.folder import Release, write_release
from passerby.release.image import Image
from passerby.release.making import with_models

__all__ = ["base_image", "image", "network"]


@pytest.fixture(scope="session")
def sshd(tmp_path_factory):
    with sshd_in(tmp_path_factory.mktemp("sshd")) as server:
        yield server


@pytest.fixture(scope="session")
def make_release(image, tmp_path_factory):
    """Unlike `passerby release`, it makes broken ones too: `files` go among the libraries."""
    folder = tmp_path_factory.mktemp("releases")
    docker("save", "--output", folder / "saved.tar", image)
    saved = Image.from_archive(folder / "saved.tar")
    (folder / "saved.tar").unlink()
    bundled = (BUNDLED / "depth.onnx").read_bytes()

    def make(version, model=bundled, files=None, **config):
        if not (folder / version).exists():
            made = with_models(saved, {"depth": model}, version).image
            added = {f"opt/passerby/lib/{name}": text for name, text in (files or {}).items()}
            made = made.with_top(made.top_files() | added, {})
            write_release(
                folder / version, Release(version, Image(made.config | config, made.layers)), {}
            )
        return folder / version

    return make


@contextmanager
def _new_robot(sshd):
    with private_network() as network_name:
        robot = Robot(sshd, unique_name(), network_name)
        try:
            yield robot
        finally:
            robot.clean_up()


@pytest.fixture
def new_robot(sshd):
    with _new_robot(sshd) as robot:
        yield robot


@pytest.fixture(scope="module")
def robot(sshd, image, make_release):
    """Its camera is on, and it runs release 1. Tests leave it so."""
    with _new_robot(sshd) as robot:
        robot.switch_camera_on(image)
        robot.do("deploy", make_release("1"))
        robot.assert_runs("1")
        yield robot
