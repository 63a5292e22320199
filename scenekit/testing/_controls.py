"""A US keyboard, a mouse and gamepads that send what pyglet's would on X11."""

from __future__ import annotations

from collections.abc import Callable

import attrs

from scenekit._backend.pyglet.objects import vector
from scenekit._input import names
from scenekit._input.bindings import parse_chord
from scenekit._input.names import MOD_CAPSLOCK, MOD_CTRL, MOD_SHIFT
from scenekit._input.seats import Players

# pyglet's motion for each key, without Ctrl and with it.
_MOTIONS = {
    False: {**{name: names.KEYS[name] for name in names.MOTION_KEYS}, "home": 3, "end": 4},
    True: {"right": 1, "left": 2, "home": 5, "end": 6, "c": 7, "v": 8},
}
_CHARACTERS = {**names.KEYPAD, names.KEYS["enter"]: "\r", names.KEYS["num_enter"]: "\r"}
_DPAD = ("left", "right", "down", "up")


@attrs.define(eq=False)
class Gamepad:
    """What handlers get in place of a pyglet `Controller`."""

    name: str
    values: dict[str, float] = attrs.Factory(dict)
    guid = "0" * 32

    def rumble_play_weak(self, strength: float = 1.0, duration: float = 0.5) -> None:
        pass

    def rumble_stop_weak(self) -> None:
        pass

    rumble_play_strong, rumble_stop_strong = rumble_play_weak, rumble_stop_weak


class Controls:
    def __init__(self, send: Callable[..., None], players: Players) -> None:
        self._send, self._players = send, players
        self.pointer = (0.0, 0.0)
        self.has_focus = True
        self._down: set[str] = set()
        self._locks = 0
        self._pads: dict[int, Gamepad] = {}

    def set(self, name: str | int, *, down: bool, player: int = 0) -> None:
        chord = parse_chord(name if isinstance(name, str) else names.key_name(name))
        modifiers = [keys[0] for m, keys in names.MODIFIER_KEYS.items() if m in chord.modifiers]
        controls = [*modifiers, chord.controls[0].removeprefix("pos:")]
        for control in controls if down else reversed(controls):
            if control.startswith("pad:"):
                way = control[-1] if control[-1] in "+-" else ""
                self.pad(control.removesuffix(way), down * (-1.0 if way == "-" else 1.0), player)
            else:
                self._set(control, down)

    def let_go(self) -> None:
        """Release every key and button, and centre every stick."""
        for control in sorted(self._down):
            self._set(control, False)
        for player, pad in self._pads.items():
            for name in [name for name, value in pad.values.items() if value]:
                self.pad(name, 0.0, player)

    def is_down(self, name: str, player: int) -> bool:
        control = parse_chord(name).control.removeprefix("pos:")
        values = self._pads[player].values if player in self._pads else {}
        return control in self._down or bool(values.get(control.rstrip("+-")[4:]))

    def _set(self, control: str, down: bool) -> None:
        bits, change = self._modifier_bits(), "press" if down else "release"
        is_repeat = down and control in self._down
        self._down.add(control) if down else self._down.discard(control)
        if control in names.MOUSE_BUTTONS:
            self._send(f"on_mouse_{change}", *self.pointer, names.MOUSE_BUTTONS[control], bits)
        elif control.startswith("mouse:"):
            if down:
                self._send("on_mouse_scroll", *self.pointer, 0, 1 if control.endswith("up") else -1)
        else:
            symbol = names.symbol_of(
                names.SHIFTED.get(control, control) if bits & MOD_SHIFT else control
            )
            if not is_repeat:
                self._locks ^= MOD_CAPSLOCK * (down and control == "capslock")
                self._send(f"on_key_{change}", symbol, bits)
            if down:
                self._type(control, symbol, bits)

    def _type(self, control: str, symbol: int, bits: int) -> None:
        others = bits & ~(MOD_SHIFT | MOD_CAPSLOCK)
        if others in (0, MOD_CTRL) and (motion := _MOTIONS[others == MOD_CTRL].get(control)):
            self._send("on_text_motion_select" if bits & MOD_SHIFT else "on_text_motion", motion)
        elif not others and (text := chr(symbol) if symbol < 0x7F else _CHARACTERS.get(symbol)):
            is_upper = bool(bits & MOD_SHIFT) != bool(bits & MOD_CAPSLOCK)
            self._send("on_text", text.upper() if is_upper else text)

    def _modifier_bits(self) -> int:
        held = {names.MODIFIER_OF.get(control) for control in self._down}
        masks = (bits & -bits for name, bits in names.MODIFIER_BITS.items() if name in held)
        return sum(masks, self._locks)

    def focus(self, focused: bool) -> None:
        self.has_focus = focused
        if not focused:
            self._down.clear()  # The window will not see them come up.
        self._send("on_activate" if focused else "on_deactivate")

    def move(self, x: float, y: float) -> None:
        moved = x, y, x - self.pointer[0], y - self.pointer[1]
        self.pointer = x, y
        if buttons := sum(names.MOUSE_BUTTONS.get(control, 0) for control in self._down):
            self._send("on_mouse_drag", *moved, buttons, self._modifier_bits())
        else:
            self._send("on_mouse_motion", *moved)

    def pad(self, name: str, value: float, player: int = 0) -> None:
        control = "pad:" + names.squash(name).removeprefix("pad:")
        name = (control if control in names.PAD_AXES else names.control(control))[4:]
        if player not in self._pads:
            self._pads[player] = Gamepad(f"Gamepad {player}")
            self._players.connect(self._pads[player], player)  # Even if it is the first to be used.
            self._send("on_connect", self._pads[player])
        pad = self._pads[player]
        pad.values[name] = value
        if control in names.PAD_AXES:
            x, y = (pad.values.get(name[:-1] + axis, 0.0) for axis in "xy")
            self._send("on_stick_motion", pad, name[:-1] + "stick", vector(x, y))
        elif name in _DPAD:
            left, right, down, up = (pad.values.get(way, 0.0) for way in _DPAD)
            self._send("on_dpad_motion", pad, vector(right - left, up - down))
        elif name.endswith("trigger"):
            self._send("on_trigger_motion", pad, name, value)
        else:
            self._send("on_button_press" if value else "on_button_release", pad, name)

    def unplug(self, player: int) -> None:
        if player in self._pads:
            self._send("on_disconnect", self._pads.pop(player))
