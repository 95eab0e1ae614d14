"""Pictures and animations as files."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from passerby.errors import PasserbyError
from passerby.files import atomically

MAX_ANIMATION_FRAMES = 150


def check_picture_path(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".gif", ".webp"):
        raise PasserbyError(f"{path}: unknown picture format. End it in .png, .gif or .webp.")
    if path.exists() and not path.is_file():
        raise PasserbyError(f"{path}: not a file. Give the picture's own name.")


def save_pictures(path: Path, pictures: Sequence[Image.Image]) -> None:
    """One picture, or an animation of several."""
    # A cloud's view can widen from one frame to the next.
    size = max(picture.width for picture in pictures), pictures[0].height
    first, *rest = (picture.crop((0, 0, *size)) for picture in pictures)
    with atomically(path) as partial:
        first.save(partial, save_all=bool(rest), append_images=rest, duration=400, loop=0)
