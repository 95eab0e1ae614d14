"""Training and measuring the place labeller."""
