"""What scenekit asks of a window system and of a GPU, and the back ends that provide it."""
