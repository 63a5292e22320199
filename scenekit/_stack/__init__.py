"""The state machine that runs scene hooks. It knows nothing of pyglet, clocks, input or saves."""
