"""The live ROS 2 node. This file imports nothing, so that `passerby health` needs no library."""
