"""Simulated depth recordings of people in buildings, with exact labels."""
