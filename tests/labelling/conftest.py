import shutil

import pytest
from support import copy_example

from passerby.cli.main import main


@pytest.fixture
def passerby(capsys):
    """Runs a command that must end with `status`, and returns what it said."""

    def run(*arguments, status=0):
        ended = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert ended == status, err
        return out + err

    return run


@pytest.fixture(scope="session")
def unlabelled(tmp_path_factory):
    folder = copy_example(tmp_path_factory.mktemp("input") / "shop")
    (folder / "labels.csv").unlink()
    return folder


@pytest.fixture(scope="session")
def imported(unlabelled):
    assert main(["import", str(unlabelled), str(unlabelled.with_name("imported"))]) == 0
    return unlabelled.with_name("imported")


@pytest.fixture
def recording(imported, tmp_path):
    return shutil.copytree(imported, tmp_path / "monday")


@pytest.fixture
def contents():
    def read(folder):
        files = (path for path in folder.rglob("*") if path.is_file())
        return {str(path.relative_to(folder)): path.read_bytes() for path in files}

    return read
