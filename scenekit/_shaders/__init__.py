"""What transitions and filters have in common: GLSL that a game has written."""
