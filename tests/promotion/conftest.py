import shutil

import pytest
from promotion.projects import make_project, write_models
from release.images import image_of

from passerby.cli.main import main
from passerby.release import making


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    write_models(folder)
    return folder


@pytest.fixture(scope="session")
def _trained(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("project")
    make_project(folder, models)
    return folder


@pytest.fixture
def builds(monkeypatch):
    """Docker is left to the system tests. This lists the images that were asked of it."""
    orders = []

    def build(order):
        orders.append(order)
        return image_of({"base": b"%d" % len(orders)}, {})

    monkeypatch.setattr(making, "_new_image", build)
    monkeypatch.setattr(making, "_own_architecture", lambda: "amd64")
    monkeypatch.setattr(making, "try_out", lambda release: None)
    monkeypatch.setattr(making, "code_digest", lambda: "0" * 64)
    return orders


@pytest.fixture
def project(_trained, builds, tmp_path, monkeypatch):
    """The current folder: trained, gated and committed, with no release yet."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.chdir(shutil.copytree(_trained, tmp_path / "project"))
    return tmp_path / "project"


@pytest.fixture
def passerby(capsys):
    def command(*arguments, status=0):
        capsys.readouterr()
        actual, said = main(list(map(str, arguments))), capsys.readouterr()
        assert actual == status, said.err
        return said.out + said.err

    return command
