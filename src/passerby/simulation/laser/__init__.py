"""What a 2D laser records of the world."""
