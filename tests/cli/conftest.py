import json

import pytest
from support import copy_example

from passerby.cli.main import main


@pytest.fixture
def detect(capsys):
    def run(*arguments):
        status = main(["detect", *map(str, arguments)])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


@pytest.fixture
def inspect(capsys):
    def run(*arguments):
        status = main(["inspect", "--json", *map(str, arguments)])
        out, err = capsys.readouterr()
        assert status == 0, err
        return json.loads(out)

    return run


@pytest.fixture
def recording(tmp_path):
    return copy_example(tmp_path / "recording")
