"""2D scanners, and what each makes of the surfaces that its beams hit."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from passerby.simulation.chance import Rng, pick, weighted
from passerby.simulation.laser.settings import ScannerKind
from passerby.simulation.world.shapes import Array

Edges = Literal["mixed", "nearest", "dropped", "strongest"]

_ONE_SURFACE_M = 0.07


@dataclass(frozen=True)
class Hits:
    """Each is (scans, beams, 2): a beam is two rays, one to each side of its middle."""

    ranges: Array
    reflectivity: Array
    facing: Array

    def __getitem__(self, scans: slice) -> "Hits":
        return Hits(self.ranges[scans], self.reflectivity[scans], self.facing[scans])


@dataclass(frozen=True)
class Scanner:
    beams: int
    step: float
    beam_width: float
    max_range_m: float
    noise_m: tuple[float, float]  # at no range, and for each square metre of it
    quantum_m: float
    faintest: float  # the reflectivity that it just sees, head on at its full range
    dropouts: float
    strays: float
    edges: Edges  # what becomes of a beam that hits two things
    pulse_m: float  # two things that are closer together give one echo
    smear: int  # how many beams to each side of it share in a beam's range

    @property
    def first_angle(self) -> float:
        return -self.step * (self.beams - 1) / 2

    def ray_angles(self) -> Array:
        middles = self.first_angle + self.step * np.arange(self.beams)
        return np.asarray(middles[:, None] + self.beam_width * np.array([-0.3, 0.3]))

    def points(self, ranges: Array) -> Array:
        return np.asarray(ranges * np.exp(1j * self.ray_angles().mean(axis=1)))

    def measure(self, rng: Rng, hits: Hits) -> Array:
        """Metres, with NaN for no return."""
        echo = hits.reflectivity * hits.facing * (self.max_range_m / hits.ranges) ** 2 + 1e-9
        (left, right), (left_echo, right_echo) = (
            np.moveaxis(a, -1, 0) for a in (hits.ranges, echo)
        )
        strength, apart = (left_echo + right_echo) / 2, np.abs(left - right)
        share = left_echo / (2 * strength)

        def chance() -> Array:
            return np.asarray(rng.random(left.shape, np.float32))

        blend = np.clip(share + 0.9 * (chance() - 0.5), 0, 1)
        on_edge = apart > 0.04 + 0.02 * np.minimum(left, right)
        ranges = {
            "mixed": np.where(apart < self.pulse_m, blend, left < right),
            "nearest": left < right,
            "dropped": np.where(chance() < 0.75, np.nan, left < right),
            "strongest": share > chance(),
        }[self.edges]
        weight = np.where(on_edge, ranges, 0.5)
        ranges = _smeared(weight * left + (1 - weight) * right, self.smear, 1.0)
        weakness = np.minimum(self.faintest / strength, 4)
        noise = (self.noise_m[0] + self.noise_m[1] * ranges**2) * (1 + weakness)
        ranges += np.minimum(noise, 0.08) * rng.standard_normal(left.shape, np.float32)
        ranges = _smeared(ranges, self.smear, 0.0)
        ranges += 0.6 * self.noise_m[0] * np.clip(np.log(weakness * 30), -1.5, 1.5)  # dark is late
        lost = (weakness > 0.5 + chance()) | (chance() < self.dropouts)
        ranges[lost | (ranges > self.max_range_m)] = np.nan
        stray = chance() < self.strays
        ranges[stray] = rng.uniform(0.05, 1, stray.sum()) * np.fmin(ranges[stray], 6)
        return np.asarray(np.round(ranges / self.quantum_m) * self.quantum_m, np.float32)


def _smeared(ranges: Array, beams: int, nearer_share: float) -> Array:
    """Within one surface. A wide beam's nearest part answers first, which flattens a leg."""
    for _ in range(beams):
        steps = np.diff(ranges, axis=-1)
        steps = np.where(np.abs(steps) < _ONE_SURFACE_M, steps, 0)
        ranges = ranges.copy()
        ranges[..., :-1] += (steps - nearer_share * np.abs(steps)) / 4
        ranges[..., 1:] -= (steps + nearer_share * np.abs(steps)) / 4
    return ranges


def random_scanner(rng: Rng, kind: ScannerKind) -> Scanner:
    """`safety` and `compact` ones time a pulse or a phase, and `cheap` ones triangulate."""

    def between(low: float, high: float) -> float:
        return math.exp(rng.uniform(math.log(low), math.log(high)))

    cheap = kind == "cheap"
    if cheap:
        sweep, step = 360, 360 / int(rng.integers(360, 900))
        reach, noise = between(4, 14), (between(0.001, 0.008), between(0.0001, 0.0012))
    elif kind == "safety":
        sweep, step = pick(rng, (180, 190, 270, 275)), pick(rng, (0.25, 1 / 3, 0.5, 0.5, 1))
        reach, noise = between(10, 40), (between(0.003, 0.016), 0.00003)
    else:
        sweep, step = pick(rng, (120, 240, 270, 270, 360)), pick(rng, (0.25, 360 / 1024, 0.45))
        reach, noise = between(5, 25), (between(0.003, 0.022), between(0.00003, 0.0005))
    edges: dict[Edges, float] = {"mixed": 1 if cheap else 5, "nearest": 2}
    edges |= {"dropped": 4 if cheap else 1.5, "strongest": 2}
    return Scanner(
        beams=round(sweep / step) + (sweep < 360),
        step=math.radians(step),
        beam_width=math.radians(between(0.12, 0.5 if cheap else 0.9)),
        max_range_m=reach,
        noise_m=noise,
        quantum_m=0.01 if not cheap and rng.random() < 0.4 else 0.001,
        faintest=between(0.03, 0.5) if kind != "safety" else between(0.01, 0.15),
        dropouts=between(0.003, 0.3) if cheap else between(0.0003, 0.02),
        strays=between(0.001, 0.03) if rng.random() < 0.15 else 0.0,
        edges=weighted(rng, edges),
        pulse_m=between(0.25, 2.5),
        smear=pick(rng, (0, 0, 0, 1) if cheap or step > 0.5 else (0, 0, 1, 2, 4)),
    )
