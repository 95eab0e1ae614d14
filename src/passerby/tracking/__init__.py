"""People followed from frame to frame."""

from passerby.tracking.tracker import WEAKEST_SCORE, Tracker
from passerby.tracking.tracks import Track, Tracks

__all__ = ["WEAKEST_SCORE", "Track", "Tracker", "Tracks"]
