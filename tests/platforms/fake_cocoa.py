"""pyglet's own Cocoa views and window methods, run on a stand-in for Objective-C.

pyglet decides which events a key makes, and in what order. What AppKit sends it is written down
here from Apple's documentation: no key-up while Cmd is down, and characters that follow Shift.
"""

import ast
import importlib.util
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pyglet

ROOT = Path(pyglet.__file__).parent
FLAGS = {"Shift": 1, "Command": 2, "AlphaShift": 4, "Control": 8, "Alternate": 16, "Function": 32}
# Virtual key codes, with what each types without Shift and with it.
US = {"s": (1, "sS"), "h": (4, "hH"), "w": (13, "wW"), "t": (17, "tT"), "1": (18, "1!")}
US |= {"enter": (36, "\r\r"), "tab": (48, "\t\t"), "eisu": (102, ("", ""))}
RUSSIAN = {**US, "w": (13, "цЦ"), "t": (17, "еЕ"), "h": (4, "рР")}  # noqa: RUF001
GREEK = {"w": (13, "ςΣ"), "q": (12, ";:")}
MODIFIERS = {"shift": (56, "Shift"), "cmd": (55, "Command"), "caps": (57, "AlphaShift")}


def load(monkeypatch):
    """Put pyglet's Cocoa modules in place, and return the bindings that they were given."""
    masks = {f"NS{side}{n}KeyMask": bit for n, bit in FLAGS.items() for side in ("", "Left")}
    masks |= {f"NSRight{name}KeyMask": 0 for name in FLAGS}
    cocoapy = mock.Mock(cfstring_to_string=str, PyObjectEncoding=b"", **masks)
    cocoapy.NSRectEncoding = cocoapy.NSSizeEncoding = b""
    cocoapy.methods = {}
    keep = lambda method: cocoapy.methods.setdefault(method.__name__, method) and method  # noqa: E731
    cocoapy.ObjCSubclass().method = lambda encoding: keep
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin", mock.Mock(cocoapy=cocoapy, **masks))
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin.cocoapy", cocoapy)
    for name in (
        "libs.darwin.quartzkey",
        "window.cocoa.pyglet_textview",
        "window.cocoa.pyglet_view",
    ):
        path = ROOT / (name.replace(".", "/") + ".py")
        spec = importlib.util.spec_from_file_location(f"pyglet.{name}", path)
        monkeypatch.setitem(sys.modules, spec.name, module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
    return cocoapy


def window_class(base):
    """A subclass of `base` that measures itself as pyglet's `CocoaWindow` does."""
    tree = ast.parse((ROOT / "window/cocoa/__init__.py").read_text("utf-8"))
    (cls,) = (node for node in tree.body if getattr(node, "name", "") == "CocoaWindow")
    cls.body = [
        n for n in cls.body if getattr(n, "name", "") in ("get_size", "get_framebuffer_size")
    ]
    names = {"__name__": "pyglet.window.cocoa", "BaseWindow": base, "pyglet": pyglet}
    exec(ast.unparse(cls), names)
    return names["CocoaWindow"]


class Window(pyglet.event.EventDispatcher):
    """A Retina window of 640 by 360 points, which draws nothing."""

    event_types = pyglet.window.BaseWindow.event_types
    scale, _width, _height, _mouse_ignore_motion, _mouse_in_window = 2, 640, 360, False, True
    fullscreen = False

    def __init__(self):
        self.context, self._nswindow = mock.Mock(), mock.Mock(backingScaleFactor=lambda: 2)
        backing = self.context._nscontext.view().convertRectToBacking_()
        backing.size = SimpleNamespace(width=1280, height=720)

    def on_key_press(self, symbol, modifiers): ...

    def switch_to(self): ...

    def close(self):
        self.context = None


class Mac:
    """A person at the keyboard and the trackpad."""

    layout = US

    def __init__(self, window):
        views = sys.modules["pyglet.window.cocoa.pyglet_view"]
        text_views = sys.modules["pyglet.window.cocoa.pyglet_textview"]
        self.view, self.text_view = (
            views.PygletView_Implementation(),
            text_views.PygletTextView_Implementation(),
        )
        self.view._window = window
        self.view.convertPoint_fromView_ = lambda point, _: point
        vars(self.text_view).update(
            _window=window,
            empty_string="",
            setString_=id,
            nextResponder=lambda: self.view,
            performKeyEquivalent_=lambda event: False,
            interpretKeyEvents_=lambda events: self._interpret(),
        )
        self._flags, self._text = 0, ""

    def _interpret(self):
        if self._text == "\r":
            self.view._window.dispatch_event("on_text", "\r")
        elif not self._flags & FLAGS["Command"]:
            self.text_view.insertText_(self._text)

    def _event(self, code, characters="  ", *, is_repeat=False):
        self._text = characters[self._flags & FLAGS["Shift"]]
        return SimpleNamespace(
            keyCode=lambda: code,
            isARepeat=lambda: is_repeat,
            modifierFlags=lambda: self._flags,
            charactersIgnoringModifiers=lambda: self._text,
            charactersByApplyingModifiers_=lambda flags: characters[0],
        )

    def keys(self, script):
        """`+w` goes down, `-w` comes up, and `*w` repeats."""
        for sign, name in ((word[0], word[1:]) for word in script.split()):
            if name in MODIFIERS:
                code, flag = MODIFIERS[name]
                self._flags ^= FLAGS[flag]
                self.view.flagsChanged_(self._event(code))
            elif sign != "-":
                self.text_view.keyDown_(self._event(*self.layout[name], is_repeat=sign == "*"))
            elif not self._flags & FLAGS["Command"]:
                self.text_view.keyUp_(self._event(*self.layout[name]))

    def pointer(self, method, x, y, dx, dy):
        """In points, with y up."""
        place = SimpleNamespace(x=x, y=y)
        event = mock.Mock(locationInWindow=lambda: place, deltaX=lambda: dx, deltaY=lambda: -dy)
        getattr(self.view, method)(event)
