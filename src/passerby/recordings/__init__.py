"""Recordings and their labels, on disk."""
