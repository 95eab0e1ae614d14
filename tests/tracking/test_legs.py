"""Sightings with no height, as a laser gives them."""

from passerby import Box, Person, Tracker


def squatter(x, y):
    return Person(x, y, 1.0, "squatting", 0.999, Box((x, y, 0.5), (0.5, 0.5, 1.0), 0.0))


def test_looks_are_learnt_late_and_then_kept():
    track, legs = Tracker(), Person.from_legs(2, 1, 0.999)
    sightings = [legs] * 10 + [squatter(2, 1)] + [legs] * 100
    tracks = [one for step, seen in enumerate(sightings) for one in track([seen], 1 + step / 10)]
    looks = [(one.id, one.height, one.posture) for one in tracks]
    assert looks == [(1, 0, "unknown")] * 10 + [(1, 1.0, "squatting")] * 101


def test_a_fresh_start_gives_no_id_twice():
    track = Tracker()
    (before,) = track([Person.from_legs(2, 1, 0.999)], 1.0)
    track.start_afresh()
    (after,) = track([squatter(2, 1)], 1.1)
    assert (before.id, after.id) == (1, 2)


def test_somebody_reported_in_the_first_frame_does_not_blink_out():
    track, legs = Tracker(min_score=0.95), Person.from_legs(2, 1, 0.96)
    assert [len(track([legs], 1 + step / 10)) for step in range(10)] == [1] * 10
