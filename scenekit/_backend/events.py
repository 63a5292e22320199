"""The input events that a platform sends. They go by pyglet's names."""

# The handler names that a scene, or an object attached to it, may define.
MOUSE_EVENTS = tuple(
    f"on_mouse_{what}"
    for what in ("press", "release", "motion", "drag", "scroll", "enter", "leave")
)
TEXT_EVENTS = ("on_text", "on_text_motion", "on_text_motion_select")
WINDOW_EVENTS = (
    *("on_key_press", "on_key_release", "on_file_drop"),
    *("on_activate", "on_deactivate", "on_show", "on_hide"),
    *TEXT_EVENTS,
    *MOUSE_EVENTS,
)
PAD_EVENTS = (
    *("on_button_press", "on_button_release"),
    *("on_stick_motion", "on_dpad_motion", "on_trigger_motion"),
)
DEVICE_EVENTS = (*PAD_EVENTS, "on_connect", "on_disconnect")  # Their first argument is a pad.
EVENTS = (*WINDOW_EVENTS, *DEVICE_EVENTS)
