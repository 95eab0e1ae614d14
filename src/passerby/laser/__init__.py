"""People in the scans of a 2D laser."""
