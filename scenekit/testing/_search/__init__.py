"""Playing a game many times over, to find a run that breaks it."""
