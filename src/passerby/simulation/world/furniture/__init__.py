"""Random pieces of furniture. Each stands around the origin, with its front towards x."""
