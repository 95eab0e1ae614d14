"""The table's rows."""

from dataclasses import dataclass

HEADER = (
    "| feature | interface | input | time | beside | its time | ratio | target | peak memory |\n"
    "|---|---|---|--:|---|--:|--:|---|--:|"
)


class Missing(Exception):
    """What a section needs and lacks, and how to get it."""


@dataclass(frozen=True)
class Row:
    """Times are in seconds. The target is a `limit` on the time, or a `max_ratio` to the peer's."""

    feature: str
    interface: str
    input: str
    seconds: float
    peer: str
    peer_seconds: float
    peak_mb: float | None = None
    limit: float | None = None
    max_ratio: float | None = None

    def __str__(self):
        cells = (
            *(self.feature, self.interface, self.input, _duration(self.seconds)),
            *(self.peer, _duration(self.peer_seconds), _ratio(self.seconds / self.peer_seconds)),
            self._target(),
            f"{self.peak_mb:.0f} MB" if self.peak_mb else "",
        )
        return f"| {' | '.join(cells)} |"

    def _target(self):
        if self.max_ratio:
            limit, text = self.max_ratio * self.peer_seconds, _ratio(self.max_ratio)
        elif self.limit:
            limit, text = self.limit, _duration(self.limit)
        else:
            return ""
        return f"≤ {text}" + (", **missed**" if self.seconds > limit else "")


def _duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 0.5 else f"{1e3 * seconds:.3g} ms"


def _ratio(ratio):
    return f"1/{1 / ratio:.1f}" if ratio < 0.5 else f"{ratio:.2f}"
