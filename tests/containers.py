"""Docker for the system tests. Import the fixtures into a conftest.py, or run it to build ahead.

The images tagged `passerby-test` stay, so that the next run builds only what has changed.
"""

import fcntl
import os
import secrets
import subprocess
from contextlib import contextmanager
from functools import cache
from ipaddress import ip_network
from pathlib import Path

import pytest

from passerby.release.building import build_image

ROOT = Path(__file__).parents[1]
WHEELHOUSE = ROOT / "build" / "wheelhouse"
_BASE, _IMAGE = "passerby-test:base", "passerby-test:image"
_LABEL = "passerby.test"  # on the base, and so on all that is built from it


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
    return done.stdout.strip()


def docker(*arguments, **options):
    return run("docker", *arguments, **options)


def unique_name():
    return f"passerby-test-{secrets.token_hex(4)}"


@contextmanager
def _one_build_at_a_time():
    WHEELHOUSE.parent.mkdir(exist_ok=True)
    with (WHEELHOUSE.parent / "images.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@cache  # a fixture that two conftest.py import runs for each of them
def built_base():
    with _one_build_at_a_time():
        if not docker("images", "--quiet", _BASE):
            run(ROOT / "scripts/make-base-image", _BASE, "--change", f"LABEL {_LABEL}=base")
    return _BASE


@cache
def built_wheelhouse():
    pins = [ROOT / "requirements.txt", ROOT / "deploy/image-packages.txt"]
    with _one_build_at_a_time():
        made = WHEELHOUSE.stat().st_mtime if WHEELHOUSE.exists() else 0
        if made < max(path.stat().st_mtime for path in pins):
            run(ROOT / "scripts/make-wheelhouse", WHEELHOUSE)
    return WHEELHOUSE


@cache
def built_image():
    base, wheels = built_base(), built_wheelhouse()
    with _one_build_at_a_time():
        before = docker("images", "--quiet", _IMAGE)
        build_image(_IMAGE, base, wheels)
        if docker("images", "--quiet", _IMAGE) != before:
            # The old builder's cache is untagged images: keep the slow stages, and drop the rest.
            for stage in ("libraries", "kernels"):
                build_image(f"passerby-test:{stage}", base, wheels, stage=stage)
            docker(
                "image", "prune", "--force", "--filter", f"label={_LABEL}", "--filter", "until=1h"
            )
    return _IMAGE


@pytest.fixture(scope="session")
def base_image():
    """Plain Debian with Python."""
    return built_base()


@pytest.fixture(scope="session")
def image():
    """The robot's image, from the working tree unless PASSERBY_TEST_IMAGE names another."""
    return os.environ.get("PASSERBY_TEST_IMAGE") or built_image()


@contextmanager
def private_network():
    """A network that leads nowhere. The containers on it go with it."""
    name = unique_name()
    docker("network", "create", "--internal", name)
    try:
        yield name
    finally:
        if containers := docker("ps", "--all", "--quiet", "--filter", f"network={name}").split():
            subprocess.run(
                ["docker", "rm", "--force", "--volumes", *containers], capture_output=True
            )
        docker("network", "rm", name)


def first_addresses(network_name):
    """Those that its containers get. Docker drops multicast there, so DDS must be given peers."""
    subnet = docker(
        "network", "inspect", "--format={{(index .IPAM.Config 0).Subnet}}", network_name
    )
    return [str(ip_network(subnet)[k]) for k in range(2, 7)]


@pytest.fixture
def network():
    with private_network() as name:
        yield name


if __name__ == "__main__":
    built_image()
