"""Save slots that survive crashes, damage and new versions of the game."""
