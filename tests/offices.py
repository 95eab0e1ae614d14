"""A small floor of offices, drawn here and not by the product's generator."""

import numpy as np

from passerby.recordings.maps import Map

SPOTS = {"corridor": (8.0, 1.5), "doorway": (6.5, 2.6), "room": (7.5, 5.0)}


def offices(cell_m=0.05, origin=(0.0, 0.0, 0.0)):
    """A corridor along x, and four rooms with a door each."""
    y, x = (np.mgrid[round(8 / cell_m) - 1 : -1 : -1, : round(20 / cell_m)] + 0.5) * cell_m
    inside = (x > 0.5) & (x < 19.5) & (y > 0.5) & (y < 7.5)
    rooms = (y > 2.7) & (x % 5 > 0.2)
    doors = np.abs(x % 5 - 1.5) < 0.5
    free = inside & ((y < 2.5) | rooms | doors)
    return Map(free, ~free, cell_m, origin)


def march(grid, x, y, angles, step_m=0.002):
    """Ranges by creeping along each beam. The map's origin must be 0."""
    ranges, flying = np.zeros(len(angles)), np.arange(len(angles))
    blocked = np.pad(~grid.free[::-1], 1, constant_values=True)
    while len(flying):
        ranges[flying] += step_m
        at = (complex(x, y) + ranges[flying] * np.exp(1j * angles[flying])) / grid.resolution_m + 1
        flying = flying[~blocked[at.imag.astype(int), at.real.astype(int)]]
    return ranges
