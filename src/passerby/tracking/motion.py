"""A Kalman filter for one walker. Places and velocities are complex numbers, x + iy."""

import math

from passerby.tracking.ego import Move

_PERSISTENCE_S = 0.5  # of an unseen walker's velocity: people stop and turn
_AGILITY = 1.1  # m²/s³: the variance that the velocity gains in a second
_SWERVE = 0.1  # the same for each square metre of range, when the robot may turn unreported
_FIRST_SPEED_VARIANCE = 0.7
_STEADYING_S = 0.12


class Motion:
    """Both axes share one covariance, so it is the same in every frame of reference."""

    def __init__(self, place: complex, variance: float) -> None:
        self.place, self.velocity = place, 0j
        self.steady_velocity = 0j  # for reporting: the filter's own must follow every swerve
        self.variance, self._cross, self._speed_variance = variance, 0.0, _FIRST_SPEED_VARIANCE

    def predict(self, step_s: float, move: Move, unseen: bool) -> None:
        kept = math.exp(-step_s / _PERSISTENCE_S) if unseen else 1.0
        reach = _PERSISTENCE_S * (1 - kept) if unseen else step_s
        self.place = (self.place + self.velocity * reach - move.shift) * move.turn
        self.velocity *= kept * move.turn
        self.steady_velocity *= move.turn
        gained = step_s * (_AGILITY + (0 if move.known else _SWERVE * abs(self.place) ** 2))
        carried = self._cross + reach * self._speed_variance
        self.variance += reach * (self._cross + carried) + gained * reach**2 / 3
        self._cross = kept * carried + gained * reach / 2
        self._speed_variance = kept**2 * self._speed_variance + gained

    def correct(self, place: complex, variance: float) -> None:
        surprise, total = place - self.place, self.variance + variance
        self.place += surprise * self.variance / total
        self.velocity += surprise * self._cross / total
        self._speed_variance -= self._cross**2 / total
        self._cross *= variance / total
        self.variance *= variance / total

    def steady(self, step_s: float) -> None:
        share = 1 - math.exp(-step_s / _STEADYING_S)
        self.steady_velocity += share * (self.velocity - self.steady_velocity)
