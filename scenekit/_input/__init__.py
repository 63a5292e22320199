"""Named actions over keys, mouse and gamepads, and who gets each event. Imports no pyglet."""
