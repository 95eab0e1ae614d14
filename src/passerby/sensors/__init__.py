"""Cameras and how they are mounted."""
