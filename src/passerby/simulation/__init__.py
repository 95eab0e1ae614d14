"""Simulated recordings and maps, with exact labels."""
