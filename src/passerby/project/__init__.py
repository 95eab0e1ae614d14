"""A training project in a folder of the user's."""
