"""The names of keys and buttons. A *control* is one such name, in its standard spelling."""

from __future__ import annotations

import re

from scenekit._backend.events import SCAN_CODES, numbered
from scenekit._base.errors import nearest

# pyglet's symbols, which are X11's. `pyglet.window.key` cannot be imported without a display.
KEY_NAMES = numbered(
    {
        0x20: "space exclamation doublequote hash dollar percent ampersand apostrophe",
        0x28: "parenleft parenright asterisk plus comma minus period slash",
        0x30: "0 1 2 3 4 5 6 7 8 9 colon semicolon less equal greater question at",
        0x5B: "bracketleft backslash bracketright asciicircum underscore grave",
        0x61: "a b c d e f g h i j k l m n o p q r s t u v w x y z braceleft bar braceright",
        0x7E: "asciitilde",
        0xFF08: "backspace tab linefeed clear . enter . . . . . pause scrolllock sysreq",
        0xFF1B: "escape",
        0xFF50: "home left up right down pageup pagedown end begin",
        0xFF60: "select print execute insert . undo redo menu find cancel help break",
        0xFF7F: "numlock",
        0xFF8D: "num_enter",
        0xFF95: "num_home num_left num_up num_right num_down num_page_up num_page_down",
        0xFF9C: "num_end num_begin num_insert num_delete",
        0xFFAA: "num_multiply num_add num_separator num_subtract num_decimal num_divide",
        0xFFB0: " ".join(f"num_{n}" for n in range(10)),
        0xFFBE: " ".join(f"f{n}" for n in range(1, 21)),
        0xFFE1: "lshift rshift lctrl rctrl capslock . lmeta rmeta lalt ralt",
        0xFFEB: "lwindows rwindows lcommand rcommand loption roption",
        0xFFFF: "delete",
    }
)
KEYS = {name: symbol for symbol, name in KEY_NAMES.items()}

# `pos:w` is the key in the place of a US keyboard's W, whatever is printed on it.
POSITIONS = {name: f"pos:{name}" for name in SCAN_CODES.values()}
# What each key of a US keyboard gives with Shift, if that has a name of its own.
SHIFTED = {
    KEY_NAMES[ord(plain)]: KEY_NAMES[ord(shifted)]
    for plain, shifted in zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?', strict=True)
}

# The bits of pyglet's `modifiers` that each modifier stands for, and the keys that set them.
MOD_SHIFT, MOD_CTRL, MOD_CAPSLOCK, MOD_COMMAND = 1, 2, 8, 64  # Only macOS sets the last.
MODIFIER_BITS = {"ctrl": MOD_CTRL, "alt": 4 | 128, "shift": MOD_SHIFT, "cmd": 32 | MOD_COMMAND}
MODIFIER_KEYS = {
    "ctrl": ("lctrl", "rctrl"),
    "alt": ("lalt", "ralt", "loption", "roption"),
    "shift": ("lshift", "rshift"),
    "cmd": ("lwindows", "rwindows", "lcommand", "rcommand", "lmeta", "rmeta"),
}
MODIFIER_OF = {key: modifier for modifier, keys in MODIFIER_KEYS.items() for key in keys}

# The character that each key of the keypad types, by its symbol.
KEYPAD = dict(enumerate("*+,-./0123456789", KEYS["num_multiply"]))
EDITING_KEYS = ("backspace", "delete")
MOTION_KEYS = ("left", "right", "up", "down", "pageup", "pagedown", "home", "end", *EDITING_KEYS)

MOUSE_BUTTONS = {"mouse:left": 1, "mouse:middle": 2, "mouse:right": 4, "mouse:4": 8, "mouse:5": 16}
MOUSE_NAMES = {button: name for name, button in MOUSE_BUTTONS.items()}

PAD_AXES = ("pad:leftx", "pad:lefty", "pad:rightx", "pad:righty")
PAD_BUTTONS = (
    *("a", "b", "x", "y", "back", "start", "guide", "leftshoulder", "rightshoulder"),
    *("leftstick", "rightstick", "lefttrigger", "righttrigger", "left", "right", "down", "up"),
)
_CONTROLS = (
    *KEYS,
    *MODIFIER_KEYS,
    *MOUSE_BUTTONS,
    *("mouse:wheelup", "mouse:wheeldown"),
    *(f"pad:{button}" for button in PAD_BUTTONS),
    *(axis + sign for axis in PAD_AXES for sign in "-+"),
)

# Names that stand for an axis (negative/positive) or a vector (left/right/down/up).
SHORTHANDS = {
    **{axis: f"{axis}-/{axis}+" for axis in PAD_AXES},
    **{f"pad:{s}xy": f"pad:{s}x-/pad:{s}x+/pad:{s}y-/pad:{s}y+" for s in ("left", "right")},
    "pad:dpad": "pad:left/pad:right/pad:down/pad:up",
    "wasd": "pos:a/pos:d/pos:s/pos:w",
    "arrows": "left/right/down/up",
}


def squash(name: str) -> str:
    """`Page Up`, `page_up` and `PAGE-UP` are one name."""
    return re.sub(r"\s+|(?<=\w)[-_](?=\w)|^_(?=\d)", "", name).lower()


_SIDES = ("left", "right", "down", "up")
_SPELLINGS = {
    **{chr(symbol): name for name, symbol in KEYS.items() if 0x20 < symbol < 0x7F},
    **{squash(name): name for name in _CONTROLS},
    **{"return": "enter", "esc": "escape", "del": "delete", "ins": "insert", "spacebar": "space"},
    **{"pgup": "pageup", "pgdn": "pagedown", "control": "ctrl", "option": "alt", "equals": "equal"},
    **dict.fromkeys(("command", "meta", "super", "win", "windows"), "cmd"),
    **{f"numpad{n}": f"num_{n}" for n in (*range(10), "enter")},
    **{side + key: side[0] + key for side in _SIDES[:2] for key in ("shift", "ctrl", "alt")},
    **{form.format(side): side for side in _SIDES for form in ("arrow{}", "{}arrow")},
    **{f"pad:{prefix}{side}": f"pad:{side}" for side in _SIDES for prefix in ("dp", "dpad")},
}


def key_name(symbol: int) -> str:
    """Keys with no name, such as those of other alphabets, go by their number."""
    return KEY_NAMES.get(symbol) or f"key:{symbol}"


def symbol_of(name: str) -> int:
    """The reverse of `key_name`."""
    return KEYS.get(name) or int(name.removeprefix("key:"))


def device_of(control: str) -> str:
    """`pad`, `mouse` or `keyboard`."""
    prefix = control.partition(":")[0]
    return prefix if prefix in ("pad", "mouse") else "keyboard"


def control(name: str) -> str:
    """The standard spelling of a key or button. Raises `ValueError` if there is none."""
    squashed = "space" if name == " " else squash(name)
    if squashed in _SPELLINGS:
        return _SPELLINGS[squashed]
    if (place := _SPELLINGS.get(squashed.removeprefix("pos:"))) in POSITIONS:
        return POSITIONS[place]
    if re.fullmatch(r"key:[0-9]{1,20}", squashed):
        return key_name(int(squashed[4:]))
    advice = nearest(squashed, (*_CONTROLS, *SHORTHANDS)) or (
        " Use a name such as 'space', 'ctrl+s', 'mouse:left' or 'pad:a'."
    )
    raise ValueError(f"There is no key or button called {name!r}.{advice}")
