"""What a Pilot can find wrong with a game, without being told its rules."""
