"""Commands that read a recording."""

from pathlib import Path

from passerby.cli.arguments import Commands


def add_commands(commands: Commands) -> None:
    detect = commands.add_parser(
        "detect",
        help="find people in a recording or a depth image",
        description="Print one JSON line for each frame, with the people in it.",
    )
    add = detect.add_argument
    add("input", type=Path, metavar="INPUT", help="a recording's folder, or a 16-bit PNG")
    add("--camera", type=Path, metavar="YAML", help="default: the recording's camera.yaml")
    add("--model", type=Path, metavar="ONNX", help="default: the bundled model")
    add("--min-score", type=float, metavar="S", help="0 to 1; default: the model's threshold")
    add("--picture", type=Path, metavar="PATH", help="draw the result: .png, .gif or .webp")
