"""Pictures of what was found: the depth view beside a view from above."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from passerby.people import Box, People
from passerby.pictures.style import BACKGROUND, HEADER, draw_rings, name_of
from passerby.sensors.camera import Camera

COLOURS = {"standing": "#2ee86b", "squatting": "#ff4d4d", "other": "#ffc933"}
_SIDE = 400
_FAR_TO_NEAR = np.array([[38, 34, 84], [52, 92, 150], [120, 170, 200], [245, 245, 235]])
_EDGES = [(a, b) for a in range(8) for b in range(a) if (a ^ b).bit_count() == 1]


class Painter:
    def __init__(self, camera: Camera) -> None:
        self._font = ImageFont.load_default(14)
        self._reach_m = 4.0  # only grows, so that an animation does not jump about
        self._all_round = False  # from when a laser has found somebody behind the camera
        self.use(camera)

    def use(self, camera: Camera) -> None:
        """The camera of the pictures to come, whose mount may have moved."""
        assert camera.mount is not None, "a detector has refused such a camera already"
        self._camera = camera
        self._rotation = camera.mount.rotation()
        self._lens = np.array([0, 0, camera.mount.height_m])
        self._turns = round(camera.mount.roll_deg / 90) % 4  # clockwise, to stand the view upright
        self._optical_rays, self._widest_ray = _optics(replace(camera, mount=None))

    def __call__(
        self,
        depth: NDArray[np.uint16],
        people: People,
        caption: str,
        marks: Sequence[tuple[float, float, float]] = (),
    ) -> Image.Image:
        """`marks` are spots to ring, each as x, y and height."""
        metres = np.where((depth > 0) & (depth < 65535), depth * self._camera.depth_unit_m, np.nan)
        readings = metres[np.isfinite(metres)]
        spots = [*((person.x, person.y) for person in people), *(mark[:2] for mark in marks)]
        self._all_round |= any(x < 0 for x, _ in spots)
        wanted = [max(abs(x), abs(y) * (1 if self._all_round else 2)) + 1 for x, y in spots]
        wanted += [np.quantile(readings, 0.9)] if readings.size else []
        self._reach_m = max(self._reach_m, 2 * math.ceil(max(wanted, default=0) / 2))

        front, top = self._front_view(metres, people, marks), self._top_view(metres, people, marks)
        picture = Image.new("RGB", (front.width + 4 + top.width, _SIDE + HEADER), "black")
        picture.paste(front, (0, HEADER))
        picture.paste(top, (front.width + 4, HEADER))
        draw = ImageDraw.Draw(picture)
        draw.text((6, 4), caption + (": blind" if people.blind else ""), "white", self._font)
        for place, posture in enumerate(("standing", "squatting", "other")):
            draw.text((picture.width - 210 + 78 * place, 4), posture, COLOURS[posture], self._font)
        return picture

    def _front_view(
        self, metres: NDArray[np.floating], people: People, marks: Sequence[Sequence[float]]
    ) -> Image.Image:
        shades = _shade(1 - metres / self._reach_m)
        shades[np.isnan(metres)] = 0
        shades = np.rot90(shades, -self._turns)
        zoom = min(_SIDE / shades.shape[0], 4 * _SIDE / shades.shape[1])
        size = max(1, round(shades.shape[1] * zoom)), max(1, round(shades.shape[0] * zoom))
        image = Image.fromarray(shades).resize(size, Image.Resampling.NEAREST)
        draw = ImageDraw.Draw(image)
        for person in reversed(people):
            corners, colour = _corners(person.box), COLOURS.get(person.posture, "white")
            for a, b in _EDGES:  # in short steps, since a lens bends lines and the image cuts them
                line = self._pixels(np.linspace(corners[a], corners[b], 24)) * zoom
                if len(line) > 1:
                    draw.line(line.ravel().tolist(), colour, 2)
            for x, y in self._pixels(np.array([[person.x, person.y, person.height]])) * zoom:
                text = f"{name_of(person)}  {person.score:.2f}".strip()
                draw.text((x, max(y - 14, 8)), text, colour, self._font, "mm", stroke_width=2,
                          stroke_fill="black")  # fmt: skip
        for x, y, height in marks:
            for pixel in self._pixels(np.array([[x, y, 0.7 * height]])) * zoom:
                draw.circle(pixel.tolist(), 18, outline="magenta", width=3)
        return image

    def _pixels(self, points: NDArray[np.floating]) -> NDArray[np.floating]:
        optical = (points - self._lens) @ self._rotation
        in_view = np.hypot(optical[:, 0], optical[:, 1]) < self._widest_ray * optical[:, 2]
        pixels = self._camera.project(optical[in_view])
        width, height = self._camera.width, self._camera.height
        for _ in range(self._turns):
            pixels = np.column_stack([height - 1 - pixels[:, 1], pixels[:, 0]])
            width, height = height, width
        return pixels

    def _top_view(
        self, metres: NDArray[np.floating], people: People, marks: Sequence[Sequence[float]]
    ) -> Image.Image:
        lens = _SIDE / 2, _SIDE / 2 if self._all_round else _SIDE
        scale = lens[1] / self._reach_m

        def pixels(points: NDArray[np.floating]) -> NDArray[np.floating]:
            return np.asarray(np.array(lens) - points[..., 1::-1] * scale)

        points = (self._optical_rays * metres[..., None]) @ self._rotation.T + self._lens
        points = points[(points[..., 2] > 0.15) & (points[..., 2] < 1.85)]  # no floor or ceiling
        spots = np.floor(pixels(points)).astype(int)
        inside = ((spots >= 0) & (spots < _SIDE)).all(axis=1)
        highest = np.zeros((_SIDE, _SIDE))
        np.maximum.at(highest, tuple(spots[inside].T[::-1]), points[inside, 2])
        shades = _shade(0.25 + highest / 2.5)
        shades[highest == 0] = BACKGROUND
        image = Image.fromarray(shades)
        draw = ImageDraw.Draw(image)
        draw_rings(draw, lens, self._reach_m, scale, self._font)
        for person in reversed(people):
            footprint = pixels(_corners(person.box)[[0, 2, 6, 4]]).ravel().tolist()
            colour = COLOURS.get(person.posture, "white")
            draw.polygon(footprint, outline=colour, width=2)
            beside = max(footprint[::2]) + 4, sum(footprint[1::2]) / 4
            draw.text(beside, name_of(person), colour, self._font, "lm")
        for mark in marks:
            draw.circle(pixels(np.array(mark)).tolist(), 14, outline="magenta", width=3)
        return image


@lru_cache(maxsize=1)
def _optics(camera: Camera) -> tuple[NDArray[np.float32], float]:
    return camera.rays(), camera.widest_ray()


def _shade(nearness: NDArray[np.floating]) -> NDArray[np.uint8]:
    stops = np.linspace(0, 1, len(_FAR_TO_NEAR))
    channels = [np.interp(np.linspace(0, 1, 96), stops, channel) for channel in _FAR_TO_NEAR.T]
    palette = np.stack(channels, axis=-1).astype(np.uint8)
    return np.asarray(palette[(np.nan_to_num(nearness).clip(0, 1) * 95).astype(int)])


def _corners(box: Box) -> NDArray[np.floating]:
    cosine, sine = math.cos(math.radians(box.yaw_deg)), math.sin(math.radians(box.yaw_deg))
    turn = np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])
    return np.asarray(np.array(list(product((-0.5, 0.5), repeat=3))) * box.size @ turn + box.center)
