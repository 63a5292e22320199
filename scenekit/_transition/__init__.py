"""What a transition is, and how one is played. The effects are in `scenekit.transitions`."""
