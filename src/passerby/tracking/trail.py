"""Everything that is remembered of one person, or of one thing that may be a person."""

import cmath
import math

from passerby.people import Box
from passerby.tracking.belief import Belief
from passerby.tracking.ego import Move
from passerby.tracking.looks import Looks
from passerby.tracking.motion import Motion
from passerby.tracking.sightings import Sighting
from passerby.tracking.tracks import Track

_LONGEST_PREDICTION_S = 0.5
_STRAIGHT_ON_S = 0.25  # how long somebody unseen is taken to keep their whole velocity


class Trail:
    def __init__(self, sighting: Sighting) -> None:
        self.id = 0  # until it is first reported
        self.age_s = self.unseen_s = 0.0
        self.last, self.looks, self.belief = sighting, Looks(sighting), Belief()
        self.motion = Motion(sighting.place, sighting.variance)
        self._turn: complex = 1  # the robot's, since the last sighting

    def predict(self, step_s: float, move: Move) -> None:
        self.motion.predict(step_s, move, unseen=self.unseen_s + step_s > _STRAIGHT_ON_S)
        self._turn *= move.turn
        self.age_s += step_s
        self.unseen_s += step_s

    def update(self, sighting: Sighting | None, step_s: float) -> None:
        self.belief.add(sighting, step_s)
        if sighting:
            self.motion.correct(sighting.place, sighting.variance)
            self.looks.add(sighting, self.unseen_s)
            self.last, self.unseen_s, self._turn = sighting, 0.0, 1
        self.motion.steady(step_s)

    def is_believed(self, over_ground: bool) -> bool:
        if not self.unseen_s:
            if self.id and self.belief.never_doubted(self.age_s):  # or they would blink out
                return True
            return self.belief.holds_seen(self.last, abs(self.motion.steady_velocity) * over_ground)
        recent = self.id > 0 and self.unseen_s <= _LONGEST_PREDICTION_S
        return recent and self.belief.holds_unseen(self.last)

    def report(self, timed: bool) -> Track:
        person, box = self.last.person, self.last.person.box
        if not timed:  # the frames may be any time apart, so nothing is carried over but the id
            return Track(
                person.x,
                person.y,
                person.height,
                person.posture,
                person.score,
                box,
                self.id,
                None,
                0.0,
            )
        x, y, height = self.motion.place.real, self.motion.place.imag, self.looks.height
        yaw_deg = math.remainder(box.yaw_deg + math.degrees(cmath.phase(self._turn)), 180)
        box = Box((x, y, height / 2), (box.size[0], box.size[1], height), yaw_deg)
        velocity = self.motion.steady_velocity.real, self.motion.steady_velocity.imag
        return Track(
            x, y, height, self.looks.posture, person.score, box, self.id, velocity, self.unseen_s
        )
