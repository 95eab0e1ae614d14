"""robot.sh against a stand-in for `docker ps`, whose name filter is a regular expression."""

import subprocess

import pytest
from support import ROOT

SCRIPT = (ROOT / "src/passerby/release/robot.sh").read_text()
DOCKER = """
docker() { printf '/%s\\n' $containers | grep -E "${4#name=}"; }
"""


@pytest.mark.parametrize("wanted", ["passerby", "passerby.next", "passerby.check"])
def test_a_container_is_not_taken_for_another_services(wanted):
    containers = "passerby passerby.next passerby-next passerby.check passerby-check my-passerby"
    command = f"{SCRIPT}{DOCKER}containers='{containers}'; listed {wanted} '{{{{.Names}}}}'"
    assert subprocess.check_output(["sh", "-c", command], text=True) == f"/{wanted}\n"
