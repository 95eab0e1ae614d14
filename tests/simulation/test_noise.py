import numpy as np
import pytest

from passerby.sensors.camera import Camera
from passerby.simulation.depth.noise import Stereo, StructuredLight, TimeOfFlight, View
from passerby.simulation.world.shapes import NO_RETURN

RAYS = Camera(320, 240, 290, 290, 159.5, 119.5).rays()
TOF = TimeOfFlight(reach_m=20, jitter_m=0.05, vignetting=4, flying_share=0.5, blur=0)
PATTERN = StructuredLight(20, step=0.003, baseline_m=0.075, raggedness=0.5, edge_loss=0, warp=0)
STEREO = Stereo(waviness=0.003, baseline_m=0.05, smear=0.5, hole_share=0.02)


def measure(noise, wall_m, post_columns=0, reflectivity=0.6):
    """A wall, and a post at 1 m that starts at column 150."""
    depth = np.full((240, 320), wall_m, np.float32)
    depth[:, 150 : 150 + post_columns] = 1
    view = View(depth, np.full_like(depth, reflectivity), np.ones_like(depth), RAYS)
    return noise(np.random.default_rng(0), view)


def spread(depth):
    return depth[depth > 0].std()


@pytest.mark.parametrize("noise", [TOF, PATTERN, STEREO])
def test_a_wall_is_measured_where_it_is_unless_it_returns_no_light(noise):
    assert np.median(measure(noise, 3)) == pytest.approx(3, abs=0.03)
    assert (measure(noise, 5, reflectivity=NO_RETURN) == 0).mean() > 0.25


def test_time_of_flight_has_flying_pixels_at_edges_only():
    depth = measure(TOF, 3, post_columns=40)
    columns = np.nonzero((depth > 1.2) & (depth < 2.8))[1]
    assert len(columns) > 50
    assert set(columns) <= {150, 190}


def test_time_of_flight_fades_with_range_and_first_in_the_corners():
    assert spread(measure(TOF, 8)) > 2 * spread(measure(TOF, 2))
    far = measure(TOF, 13) > 0
    assert far[100:140, 140:180].mean() > far[:20, :20].mean() + 0.3


def test_structured_light_comes_in_steps_of_disparity():
    depth = measure(PATTERN, 4)
    steps = 1 / np.unique(depth[depth > 0]) / PATTERN.step
    assert steps == pytest.approx(np.rint(steps), abs=1e-3)


def test_structured_light_casts_a_shadow_on_one_side_and_misses_thin_things():
    holes = measure(PATTERN, 3, post_columns=40) == 0
    sides = sorted([holes[:, 125:150].sum() / 240, holes[:, 190:215].sum() / 240])
    assert sides == pytest.approx([0, 290 * 0.075 * (1 - 1 / 3)], abs=1.5)
    thin = measure(PATTERN, 3, post_columns=2)
    assert thin[thin > 0].min() > 2.5


def test_stereo_error_is_wavy_and_grows_with_the_square_of_range():
    near, far = measure(STEREO, 2), measure(STEREO, 4)
    assert spread(far) / spread(near) == pytest.approx(4, rel=0.1)
    both = (far[:, 1:] > 0) & (far[:, :-1] > 0)
    assert np.corrcoef(far[:, 1:][both], far[:, :-1][both])[0, 1] > 0.8


def test_stereo_fattens_near_things():
    depth = measure(STEREO, 3, post_columns=20)
    assert ((depth > 0) & (depth < 1.5)).sum() / 240 > 21
