"""What a depth camera records of the world."""
