from dataclasses import replace

import numpy as np
import pytest
from support import PARAMETERS, example

from passerby import Mount
from passerby.depth.candidates import Candidates
from passerby.depth.kernels.patches import CENTRE, NEAREST, NO_READING, OUTSIDE, STEP_M
from passerby.depth.screen import PatchCutter
from passerby.depth.view import Viewer

SCREEN = PARAMETERS.chosen.depth.screen
PEAKS = np.array([[2, 0], [3, 1.8], [0.6, -0.2], [11, -1], [0.1, 3], [-2, 0]], np.float32)


def plain_patch(camera, depth, peak):
    away = np.hypot(*peak)
    left = ((SCREEN.columns - 1) / 2 - np.arange(SCREEN.columns)) * SCREEN.cell_m
    up = (SCREEN.rows - 0.5 - np.arange(SCREEN.rows)) * SCREEN.cell_m - camera.mount.height_m
    cells = (
        [*peak, 0] + left[:, None] * [-peak[1], peak[0], 0] / away + up[:, None, None] * [0, 0, 1]
    )
    optical = cells @ camera.mount.rotation()
    column, row = np.moveaxis(np.floor(camera.project(optical) + 0.5), -1, 0)
    inside = (column >= 0) & (column < camera.width) & (row >= 0) & (row < camera.height)
    inside &= np.hypot(optical[..., 0], optical[..., 1]) < 1.1 * optical[..., 2]
    reading = depth[(row * inside).astype(int), (column * inside).astype(int)]
    seen = cells * (reading / 1000 / optical[..., 2])[..., None]
    behind = seen[..., :2] @ peak / away - away
    codes = np.rint(CENTRE + behind / STEP_M).clip(NEAREST, 255)
    return np.where(inside, np.where(reading > 0, codes, NO_READING), OUTSIDE)


@pytest.mark.parametrize(
    "changes",
    [{}, {"mount": Mount(2.3, 28, -12)}, {"distortion": (0.3, 0.01, 0.004, -0.006, 0, 0.2)}],
)
def test_patches_are_those_of_plain_numpy(changes):
    camera, depth = replace(example().camera, **changes), example().frame(0).depth
    ours = PatchCutter(camera, SCREEN)(Viewer(camera)(depth), Candidates(None, None, PEAKS))
    expected = [plain_patch(camera, depth, peak) for peak in PEAKS]
    assert len(np.unique(ours)) > 100
    assert np.mean(ours == expected) > 0.995
