"""Game time: clocks, timers and tweens, and pausing other things along with a scene."""
