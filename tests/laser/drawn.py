"""Scans of a plain room with round things in it, drawn without the simulation."""

import numpy as np

from passerby import Scan

LEG_M = 0.065


def legs(x, y):
    """Side by side, as the scanner sees them."""
    aside = 0.11j * complex(x, y) / abs(complex(x, y))
    return [(complex(x, y) + aside, LEG_M), (complex(x, y) - aside, LEG_M)]


def drawn(circles, beams=720, first=-np.pi, sweep=2 * np.pi, seed=0, at=0j, yaw=0, room=(5, 4)):
    """The scanner is `at` a place of a room that reaches so far each way from its middle."""
    step = sweep / beams
    rays = np.exp(1j * (yaw + first + step * np.arange(beams)))
    ranges = np.minimum(
        (room[0] - np.sign(rays.real) * at.real) / np.abs(rays.real).clip(1e-9),
        (room[1] - np.sign(rays.imag) * at.imag) / np.abs(rays.imag).clip(1e-9),
    )
    for centre, radius in circles:
        seen = (centre - at) / rays
        hit = (np.abs(seen.imag) < radius) & (seen.real > 0)
        near = seen.real[hit] - np.sqrt(radius**2 - seen.imag[hit] ** 2)
        ranges[hit] = np.minimum(ranges[hit], near)
    ranges += np.random.default_rng(seed).normal(0, 0.006, beams)
    return Scan(0, None, ranges.astype(np.float32), first, step)
