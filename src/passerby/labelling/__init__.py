"""From any input to a recording whose labels a person has accepted."""
