"""docs/tutorial.md's own commands, from the installed wheel and outside the checkout."""

import getpass
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from bags import robot_messages, write_bag
from containers import base_image, built_wheelhouse, image, run
from project.s3 import BUCKET, KEY, SECRET, s3_server
from release.conftest import new_robot, sshd
from release.robots import LIMITS
from small import SMALL, environment
from support import PARAMETERS, ROOT, changed, copy_example, edit_yaml

from passerby.simulation.depth.recording import simulate_recording

__all__ = ["base_image", "image", "new_robot", "sshd"]
pytestmark = pytest.mark.system

VALUES, *STEPS = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
MODEL, LABELS = "models/depth.onnx", "data/recordings/monday/labels.csv"

# The person at the editor, a quicker installer, and the options that a test's Docker needs.
STAND_INS = """
set -e
trap 'echo "step at $SECONDS s: $BASH_COMMAND"' DEBUG
edit() {{
    if [ "$1" = params.yaml ]; then cp ../small.yaml "$1"
    else sed -i -E '0,/standing/s/[0-9.]+,standing/1.234,other/' "$1"; fi
}}
python3() {{ {python} "$@" --without-pip; }}
pip() {{ {uv} pip "$@" --quiet --system-certs; }}
passerby() {{
    case $1 in
        release) command passerby "$@" {release};;
        deploy) command passerby "$@" {deploy};;
        *) command passerby "$@";;
    esac
}}
"""


@pytest.fixture
def s3(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with s3_server(tmp_path_factory.mktemp("s3")) as client:
        yield client


def write_inputs(folder):
    """Monday is the example, which holds the self-test's frame. A model that is trained in
    seconds passes that test only if it has seen the frame."""
    copy_example(folder / "monday")
    split = changed(PARAMETERS.simulate.splits["test"], frames=7)
    settings = changed(PARAMETERS.simulate, splits={"own": split})
    simulate_recording(folder / "tuesday", settings, "own", 1)
    for day in ("monday", "tuesday"):
        write_bag(folder / day, robot_messages(folder / day), "ros1")
    shutil.copy(ROOT / "params.yaml", folder / "small.yaml")
    edit_yaml(folder / "small.yaml", SMALL | {"code": ".passerby", "train.net.steps": 800})
    run("git", "init", "--bare", folder / "origin.git")


def users_shell(empty):
    """With no way to the checkout's environment, or to any account of this machine's."""
    empty.touch()
    ours = str(Path(sys.executable).parent)
    foreign = ("AWS_", "PREFECT_", "PASSERBY_", "PYTHONPATH", "VIRTUAL_ENV")
    return {
        name: value for name, value in environment().items() if not name.startswith(foreign)
    } | {
        "PATH": ":".join(folder for folder in os.environ["PATH"].split(":") if folder != ours),
        "AWS_EC2_METADATA_DISABLED": "true",
        "no_proxy": "127.0.0.1," + os.environ.get("no_proxy", ""),
        **dict.fromkeys(["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"], str(empty)),
        "GIT_CONFIG_GLOBAL": str(empty),
        **{f"GIT_{who}_NAME": "Ann" for who in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{who}_EMAIL": "ann@example.org" for who in ("AUTHOR", "COMMITTER")},
    }


def test_from_a_bag_to_the_robot(wheel, s3, new_robot, image, base_image, tmp_path):
    robot = new_robot
    write_inputs(tmp_path)
    robot.switch_camera_on(image)
    values = {
        "WHEEL": str(wheel),
        "BAGS": str(tmp_path),
        "ORIGIN": str(tmp_path / "origin.git"),
        "BUCKET": f"s3://{BUCKET}/shop",
        "ENDPOINT": s3.meta.endpoint_url,
        "ROBOT": f"ssh://{getpass.getuser()}@robot:{robot.sshd.port}",
        "EDITOR": "edit",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
    }
    assert list(values) == re.findall(r"(\w+)=", VALUES)
    deploy = [f"--ssh-config={robot.sshd.config}", f"--service={robot.name}", *LIMITS]
    stand_ins = STAND_INS.format(
        python=shlex.quote(sys.executable),
        uv=shlex.quote(str(Path(sys.executable).with_name("uv"))),
        release=shlex.join([f"--base-image={base_image}", f"--wheelhouse={built_wheelhouse()}"]),
        deploy=shlex.join([*deploy, f"--set=network={robot.network}"]),
    )
    with (tmp_path / "log").open("w") as log:
        status = subprocess.call(
            ["bash", "-c", stand_ins + "".join(STEPS)],
            cwd=tmp_path,
            env=users_shell(tmp_path / "empty") | values,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    said = (tmp_path / "log").read_text()
    last_step = said.rpartition("step at")[2]
    assert "passerby release 1.1" in last_step, said[-4000:]
    assert status == 1
    assert "worse than release 1.0" in last_step
    assert "Traceback" not in said

    shop, clone = tmp_path / "shop", tmp_path / "clone"
    assert "1.234,other" in (clone / LABELS).read_text()
    assert re.search(r"monday,train.*\ntuesday,test", (clone / "data/splits.csv").read_text())
    in_the_clone = said.partition("dvc pull")[2].partition("passerby release 1.0")[0]
    assert "Running stage 'benchmark'" in in_the_clone
    assert "Running stage 'train'" not in in_the_clone
    assert (clone / "releases/1.0/depth.onnx").read_bytes() == (shop / MODEL).read_bytes()
    robot.assert_runs("1.0")
    assert run("git", "tag", cwd=clone) == "v1.0"
    assert [each.name for each in (clone / "releases").iterdir()] == ["1.0"]

    stored = s3.list_objects_v2(Bucket=BUCKET)["Contents"]
    assert (shop / MODEL).stat().st_size in [each["Size"] for each in stored]
    assert len(stored) < len(list(shop.glob("data/simulated/**/*.png")))
    history = run("git", "log", "--all", "--patch", cwd=clone)
    assert KEY not in history
    assert SECRET not in history
