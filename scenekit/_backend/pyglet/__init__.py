"""All of pyglet, with every private name and patch that scenekit depends on.

`objects`, `pausing`, `sprites` and `platform` can be imported without OpenGL or a display.
"""
