"""The seam to pyglet's window, event pump and gamepads."""
