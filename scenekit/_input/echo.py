"""Which key a piece of text came from, so that it goes only where the key's press went."""

from __future__ import annotations

import enum
from typing import NamedTuple

from scenekit._input import names
from scenekit._input.events import InputEvent, InputSource


class _Kind(enum.Enum):
    CHARACTER = enum.auto()
    LINE_BREAK = enum.auto()
    MOTION = enum.auto()


class _Output(NamedTuple):
    value: str
    kind: _Kind


_KINDS: dict[str | None, _Kind] = {
    **dict.fromkeys(("enter", "num_enter"), _Kind.LINE_BREAK),
    **dict.fromkeys(names.MOTION_KEYS, _Kind.MOTION),
}


class Echo:
    """A key's text follows its press, except on macOS, and repeats until another key is pressed."""

    _key: InputSource | None = None
    _kind: _Kind | None = None  # What the key can put out.
    _output: _Output | None = None
    _unclaimed: _Output | None = None

    def pressed(self, key: InputSource, *, types: bool) -> None:
        if key.control not in names.MODIFIER_OF:
            self._key, self._output = key, None
            self._kind = _Kind.CHARACTER if types else _KINDS.get(key.typed or key.control)
            if self._unclaimed:
                self._claim(self._unclaimed)
        self._unclaimed = None

    def released(self, key: InputSource) -> None:
        if key == self._key:
            self._key = None

    def new_frame(self) -> None:
        self._unclaimed = None

    def key_of(self, event: InputEvent) -> InputSource | None:
        """The key that is down, if this is its text."""
        value = event.args[0]
        kind = _Kind.LINE_BREAK if value == "\r" else _Kind.CHARACTER
        output = _Output(str(value).casefold(), kind if event.type == "on_text" else _Kind.MOTION)
        if self._key and self._claim(output):
            return self._key
        self._unclaimed = output
        return None

    def _claim(self, output: _Output) -> bool:
        if self._output is None and output.kind is self._kind:
            self._output = output
        return self._output == output
