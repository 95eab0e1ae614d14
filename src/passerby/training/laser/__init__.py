"""Training and measuring the laser's people detector."""
