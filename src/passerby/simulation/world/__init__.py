"""Buildings, furniture and bodies, as meshes that any sensor can look at."""
