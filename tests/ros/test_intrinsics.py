import numpy as np
import pytest
from bags import DEPTH, camera_info, image

from passerby.errors import PasserbyError
from passerby.ros.assembler import Assembler
from passerby.sensors.camera import Camera

LENS = (0.1, -0.2, 0.0, 0.0, 0.05)


def camera_of(*infos, size=(640, 480), topic=DEPTH):
    assembler = Assembler(topic)
    for info in infos:
        assembler.add_camera_info(info)
    return assembler.reading(image(np.ones(size[::-1], np.uint16)), 0).camera


def test_a_raw_image_has_k_and_a_rectified_one_p():
    info = camera_info(640, 480, d=LENS, p=[450, 0, 310, 0, 0, 451, 230, 0, 0, 0, 1, 0])
    raw = Camera(640, 480, 500, 501, 320, 240, LENS)
    assert camera_of(info) == camera_of(info, topic="/director/corrected/depth") == raw
    assert camera_of(info, topic="/depth/image_rect_raw") == Camera(640, 480, 450, 451, 310, 230)


def test_binning_and_a_region_give_the_same_rays():
    whole = camera_of(camera_info(640, 480, d=LENS))
    info = camera_info(640, 480, d=LENS, binning_x=2, binning_y=4, roi=(40, 20, 400, 560))
    part = camera_of(info, size=(280, 100))
    np.testing.assert_allclose(part.rays(), whole.rays()[20:420:4, 40:600:2], atol=1e-4)


def test_binning_that_the_driver_has_already_applied():
    assert camera_of(camera_info(640, 480, binning_x=2, binning_y=2)).fx == 500


def test_the_images_own_resolution_wins_and_another_is_passed_on():
    small, large = camera_info(320, 240), camera_info(640, 480)
    assert camera_of() is None
    assert camera_of(large, small).width == 640
    assert camera_of(small).width == 320
    assert camera_of(large, camera_info(640, 480, d=LENS)).distortion == LENS


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"k": [0] * 9}, "uncalibrated"),
        ({"k": [np.nan] * 9}, "focal length"),
        ({"distortion_model": "equidistant", "d": [0] * 4}, "'equidistant'"),
        ({"distortion_model": "Inverse Brown Conrady", "d": LENS}, "not supported"),
        ({"distortion_model": "rational_polynomial", "d": [0.1] * 12}, "12 coefficients"),
    ],
)
def test_what_would_give_wrong_rays_is_refused(changes, cause):
    with pytest.raises(PasserbyError, match=cause):
        camera_of(camera_info(640, 480, **changes))
