"""The command that labels a map."""

import math
import re
from argparse import ArgumentTypeError
from pathlib import Path

from passerby.cli.arguments import Commands
from passerby.cli.arguments.recordings import add_model


def add_commands(commands: Commands) -> None:
    places = commands.add_parser(
        "places",
        help="label a ROS map's rooms, corridors, doorways and hallways",
        description="Label each free cell of a map, and print each place's area as JSON.",
    )
    # Before Python 3.14, argparse takes -1.5,2 for an option.
    places._negative_number_matcher = re.compile(r"-\.?\d")
    add = places.add_argument
    add("input", type=Path, metavar="MAP.yaml", help="as map_server reads it")
    add(
        "--output",
        type=Path,
        metavar="PNG",
        help="a palette image of the map's size: 1 room, 2 corridor, 3 doorway, 4 hallway",
    )
    add("--picture", type=Path, metavar="PATH", help="draw it, with axes and a legend")
    add("--at", type=_point, metavar="X,Y", help="name the place there, in the map's frame")
    add_model(places)


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise ArgumentTypeError(f"{text!r} is not a point in metres. Write it like 2.5,-1")
    return x, y
