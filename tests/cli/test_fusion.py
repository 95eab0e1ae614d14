"""`detect --track` on a bag with a camera and two lasers."""

import bags
import pytest
import walkabout
from walkabout import FRONT, LENS_AHEAD_M, REAR, STEPS, walker


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    return walkabout.write(tmp_path_factory.mktemp("walkabout") / "bag")


def the_walker(lines, steps=range(STEPS)):
    """One track with one id, and in the right place, in every frame."""
    assert [len(line["people"]) for line in lines] == [1] * len(steps)
    tracks = [line["people"][0] for line in lines]
    assert {track["id"] for track in tracks} == {1}
    for step, track in zip(steps, tracks, strict=True):
        assert abs(complex(track["x"] + LENS_AHEAD_M, track["y"]) - walker(step)) < 0.3
    return tracks


def test_the_id_and_the_posture_outlast_the_cameras_view(detect, bag):
    status, lines, message = detect(bag, "--track")
    assert status == 0
    assert f"Other lasers: {FRONT.topic}, {REAR.topic}" in message
    tracks = the_walker(lines)
    assert {track["posture"] for track in tracks} == {"standing"}
    assert tracks[-1]["height"] == pytest.approx(tracks[5]["height"], abs=0.15)


def test_whoever_comes_from_behind_gains_a_height(detect, tmp_path):
    steps = range(STEPS - 1, -1, -1)
    tracks = the_walker(detect(walkabout.write(tmp_path / "bag", steps), "--track")[1], steps)
    assert (tracks[0]["height"], tracks[0]["posture"]) == (None, "unknown")
    assert tracks[-1]["height"] > 1.4
    assert tracks[-1]["posture"] == "standing"


def test_lasers_can_be_chosen(detect, bag):
    def last_seen(*options):
        return max(line["frame"] for line in detect(bag, *options)[1] if line["people"])

    assert last_seen() <= last_seen("--track", "--lasers", "none") < 30
    assert 45 < last_seen("--track", "--lasers", FRONT.topic) < STEPS - 1
    status, _, message = detect(bag, "--track", "--lasers", "/side")
    assert status == 1
    assert REAR.topic in message


def test_lasers_need_no_base_frame(detect, tmp_path):
    static = walkabout.links()
    for link in static:
        header = link.transforms[0].header
        header.frame_id = header.frame_id.replace("base_footprint", "chassis")
    bag = walkabout.write(tmp_path / "bag", static=static, without=lambda topic, _: topic == "/tf")
    the_walker(detect(bag, "--track")[1])


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"static": walkabout.links()[:3]}, f"TF does not join rear to {bags.OPTICAL}"),
        ({"static": [*walkabout.links()[:3], REAR.link(pitch_deg=40)]}, "40° from level"),
        ({"without": lambda topic, step: topic == REAR.topic and step > 5}, "no scan is near"),
    ],
    ids=["not placed", "tilted", "stopped"],
)
def test_a_laser_that_is_of_no_use_is_named_and_left_out(detect, tmp_path, fault, words):
    status, lines, message = detect(walkabout.write(tmp_path / "bag", **fault), "--track")
    assert status == 0
    assert message.count(words) == 1
    the_walker(lines[:40], range(40))
    assert not lines[-1]["people"]
