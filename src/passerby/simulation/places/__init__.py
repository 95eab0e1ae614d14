"""Floor plans, as maps with their places painted."""
