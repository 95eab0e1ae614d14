"""Commands that make a recording and label it."""

import re
from argparse import ArgumentTypeError
from pathlib import Path

from passerby.cli.arguments import Commands
from passerby.cli.arguments.recordings import add_input, add_model


def add_commands(commands: Commands) -> None:
    importer = commands.add_parser(
        "import",
        help="make a recording of any input or map, with proposed labels",
        description="Make a recording, and propose its labels in proposed.csv; or copy a map, and "
        "propose its places in proposed.png. Run it again to finish an import, or to have a newer "
        "model's proposals. Accepted labels always stay.",
    )
    add_input(importer)
    add_model(importer)
    add = importer.add_argument
    add("recording", type=Path, metavar="DEST", help="such as data/recordings/monday")
    add("--nobody", action="store_true", help="label every frame as free of people")
    add("--keep-duplicates", action="store_true", help="also frames in which nothing has changed")

    label = commands.add_parser(
        "label",
        help="check, correct and accept a recording's proposed labels",
        description="Move labels into labels.csv, which is all that training reads. "
        "With no option, list the frames that wait, the least sure first.",
    )
    label.add_argument("recording", type=Path, metavar="RECORDING", help="as `import` made it")
    add = label.add_mutually_exclusive_group().add_argument
    add(
        "--pictures",
        nargs="*",
        type=frame_range,
        metavar="FRAMES",
        help="draw frames with their labels, to check them by; default: those that wait",
    )
    for option, job in (
        ("--accept", "accept these frames' proposals, such as 3 5-9, or all"),
        ("--nobody", "label these frames as free of people, whatever is proposed"),
    ):
        add(option, nargs="+", action="extend", type=frame_range, metavar="FRAMES", help=job)
    add("--to-labelcloud", action="store_true", help="write a folder that labelCloud opens")
    add("--from-labelcloud", action="store_true", help="accept the frames that labelCloud saved")
    add = label.add_argument
    add(
        "--folder",
        type=Path,
        help="for the pictures and labelCloud; default: data/labelling/NAME in a project, "
        "or else NAME-labelling beside the recording",
    )
    add(
        "--prefer",
        choices=("labelcloud", "csv"),
        help="with --from-labelcloud: which one counts where both have changed a frame",
    )


def frame_range(text: str) -> range:
    if text == "all":
        return range(2**63 - 1)
    match = re.fullmatch(r"(\d+)(?:-(\d+))?,?", text)
    if match and (frames := range(int(match[1]), int(match[2] or match[1]) + 1)):
        return frames
    raise ArgumentTypeError(f"{text!r} is not a frame or a range. Write 3 5-9, or all")
