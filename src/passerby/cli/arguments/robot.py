"""Commands that speak ROS 2."""

from argparse import BooleanOptionalAction
from pathlib import Path

from passerby.cli.arguments import Commands
from passerby.cli.arguments.recordings import add_input, add_lasers, mount_numbers


def add_commands(commands: Commands) -> None:
    run = commands.add_parser(
        "run",
        help="find people live, as a ROS 2 node",
        description="Publish the people that a depth camera and lasers see. It needs no ROS.",
    )
    add = run.add_argument
    add("--settings", type=Path, metavar="YAML", help="these options as keys of a file")
    add("--topic", metavar="T", help="a depth image, a cloud or a scan; default: found")
    add("--camera", metavar="YAML", help="a file or a preset; default: the topic's CameraInfo")
    add(
        "--mount",
        type=mount_numbers,
        metavar="HEIGHT,PITCH[,ROLL]",
        help="in metres and degrees, looking down; default: from TF or the floor",
    )
    add(
        "--depth-unit",
        type=float,
        dest="depth_unit_m",
        metavar="METRES",
        help="what a value of 1 stands for in a 16-bit image or a cloud; default: as ROS says",
    )
    add("--model", type=Path, metavar="ONNX", help="default: the bundled model")
    add("--min-score", type=float, metavar="S", help="0 to 1; default: the model's threshold")
    add("--track", action=BooleanOptionalAction, help="follow people, with ids; default: on")
    add_lasers(run)
    add("--place-model", type=Path, metavar="ONNX", help="default: the bundled model")
    add("--name", help="the node's name, and its topics' prefix; default: passerby")

    play = commands.add_parser(
        "play",
        help="publish a recording, as its sensor would",
        description="Publish a recording on ROS 2, with its CameraInfo and TF.",
    )
    add_input(play)
    add = play.add_argument
    add("--rate", type=float, metavar="HZ", help="default: as it was recorded, or else 10")
    add("--loop", action="store_true", help="start again at the end, until interrupted")

    commands.add_parser(
        "health",
        help="say whether the running node is processing frames",
        description="Exit with 0 if frames are being processed, 3 if none come, 4 if they are "
        "unfit, and 1 if the node is down or failing.",
    )
