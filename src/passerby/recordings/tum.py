"""The TUM RGB-D benchmark's layout: `depth.txt` lists a stamp and an image on each line."""

import math
from pathlib import Path

from passerby.errors import PasserbyError
from passerby.recordings.entries import Entry
from passerby.recordings.labels import open_table

INDEX = "depth.txt"


def read_index(folder: Path) -> list[Entry]:
    path = folder / INDEX
    entries: list[Entry] = []
    with open_table(path) as file:
        lines = file.readlines()
    for row, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        try:
            stamp, name = line.split(maxsplit=1)
            if not math.isfinite(seconds := float(stamp)):
                raise ValueError
        except ValueError:
            raise PasserbyError(
                f"{path}, line {row}: not a stamp and an image. "
                "Write it like `1305031102.160407 depth/1305031102.160407.png`."
            ) from None
        image = Path(name.replace("\\", "/"))
        if image.is_absolute() or ".." in image.parts:
            raise PasserbyError(
                f"{path}, line {row}: {name} is outside the folder. Name it like depth/1.png."
            )
        entries.append(Entry(len(entries), folder / image, seconds))
    if not entries:
        raise PasserbyError(f"{path}: lists no image. Restore it, or remove it.")
    return entries
