"""What the pictures of every sensor have in common."""

import math

from PIL import ImageDraw, ImageFont

from passerby.people import Person
from passerby.tracking.tracks import Track

BACKGROUND = (16, 18, 24)
HEADER = 24  # pixels
Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def name_of(person: Person) -> str:
    return f"#{person.id}" if isinstance(person, Track) else ""


def draw_rings(
    draw: ImageDraw.ImageDraw, sensor: tuple[float, float], reach_m: float, scale: float, font: Font
) -> None:
    """Distances from the sensor. `scale` is pixels to the metre."""
    for ring in range(2, int(reach_m), 2 * math.ceil(reach_m / 12)):
        draw.circle(sensor, ring * scale, outline="#3a4050")
        draw.text((sensor[0], sensor[1] - ring * scale), f"{ring} m", "#8a93a8", font, "mb")
