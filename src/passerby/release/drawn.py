"""Scans so plain that any working model must get them right."""

import math

import numpy as np

from passerby.sensors.readings import Scan

PERSON = 2 + 0.5j
_BEAMS = 720
_LEG_RADIUS_M, _STANCE_M = 0.06, 0.24
_NOISE_M = 0.005  # no model has learnt from a scan with none


def corridor() -> Scan:
    return drawn_scan(length_m=24, width_m=2)


def room_with_a_person(at: complex = PERSON) -> Scan:
    across = 0.5j * _STANCE_M * at / abs(at)
    return drawn_scan(length_m=9, width_m=7, legs=(at - across, at + across))


def drawn_scan(length_m: float, width_m: float, legs: tuple[complex, ...] = ()) -> Scan:
    """All round, from the middle of a rectangle. Legs are at x + iy."""
    step = math.tau / _BEAMS
    beams = np.exp(1j * step * (np.arange(_BEAMS) + 0.5))
    ranges = np.minimum(length_m / 2 / np.abs(beams.real), width_m / 2 / np.abs(beams.imag))
    for leg in legs:
        seen = leg * beams.conj()  # along each beam, and beside it
        hit = (seen.real > 0) & (np.abs(seen.imag) < _LEG_RADIUS_M)
        to_skin = seen.real[hit] - np.sqrt(_LEG_RADIUS_M**2 - seen.imag[hit] ** 2)
        ranges[hit] = np.minimum(ranges[hit], to_skin)
    ranges += np.random.default_rng(0).normal(0, _NOISE_M, _BEAMS)
    return Scan(0, None, ranges.astype(np.float32), step / 2, step)
