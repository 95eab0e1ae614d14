"""What kind of place a scan was taken in: a room, a corridor, a doorway or a hallway."""
