"""ROS 1 and ROS 2 bags.

The files are read here, front to back, and only their messages by rosbags. Its own readers need a
whole index, which a bag that was cut short lacks, and hold that index in memory.
"""

from passerby.recordings.bags.parts import is_bag
from passerby.recordings.bags.source import open_bag

__all__ = ["is_bag", "open_bag"]
