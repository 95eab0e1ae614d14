"""Commands that read a recording."""

import math
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from pathlib import Path

from passerby.cli.arguments import Commands
from passerby.ros.names import topic_names


def add_commands(commands: Commands) -> None:
    detect = commands.add_parser(
        "detect",
        help="find people in a bag, a recording, a depth image, a cloud or a laser log",
        description="Print one JSON line for each frame, with the people in it.",
    )
    add_input(detect)
    add_model(detect)
    add = detect.add_argument
    add("--min-score", type=float, metavar="S", help="0 to 1; default: the model's threshold")
    add("--track", action="store_true", help="follow people, with ids and velocities")
    add_lasers(detect)
    add("--picture", type=Path, metavar="PATH", help="draw the result: .png, .gif or .webp")

    inspect = commands.add_parser(
        "inspect",
        help="say what an input holds, and whether it is fit for detection",
        description="Say what an input holds, and name the cause and the fix of each problem.",
    )
    add_input(inspect)
    inspect.add_argument("--json", action="store_true", dest="as_json", help="print JSON")


def add_input(command: ArgumentParser) -> None:
    add = command.add_argument
    add("input", type=Path, metavar="INPUT", help="a bag, a log, an image, a cloud, or a folder")
    add("--topic", metavar="T", help="of a bag; default: the only one that fits")
    add("--camera", help="a YAML file, kinect2, kinect1, xtion or tum; default: the input's own")
    add(
        "--mount",
        type=mount_numbers,
        metavar="HEIGHT,PITCH[,ROLL]",
        help="in metres and degrees, looking down; default: from the camera, TF or the floor",
    )
    add(
        "--depth-unit",
        type=_unit,
        metavar="METRES",
        help="what a value of 1 stands for, such as 0.001; default: the input's own",
    )
    add(
        "--mirrored",
        action=BooleanOptionalAction,
        help="the images have left and right swapped, as libfreenect2's do",
    )


def add_model(command: ArgumentParser) -> None:
    command.add_argument("--model", type=Path, metavar="ONNX", help="default: the bundled model")


def add_lasers(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "--lasers",
        type=topic_names,
        metavar="T,T|none",
        help="the lasers whose people are tracked too; default: all",
    )
    add("--laser-model", type=Path, metavar="ONNX", help="for those; default: the bundled model")


def mount_numbers(text: str) -> tuple[float, ...]:
    try:
        if len(numbers := tuple(map(float, text.split(",")))) in (2, 3):
            return numbers
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not metres and degrees. Write it like 1.2,5 or 1.2,5,0")


def _unit(text: str) -> float:
    try:
        unit = float(text)
    except ValueError:
        unit = math.nan
    if not 1e-5 <= unit <= 1:
        raise ArgumentTypeError(
            f"{text!r} is not from 0.00001 to 1. Give 0.001 for millimetres, "
            "or 0.0002 for 5000 to the metre"
        )
    return unit
