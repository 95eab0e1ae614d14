"""Releases, and putting them on a robot."""
