"""Which key a piece of text came from, so that it goes only where the key's press went."""

from __future__ import annotations

from typing import NamedTuple

from scenekit._input import names
from scenekit._input.events import InputEvent, InputSource


class _Output(NamedTuple):
    value: str
    is_character: bool  # Rather than a line break, or a motion of the caret.


class Echo:
    """A key's text follows its press, except on macOS, and repeats until another key is pressed."""

    _key: InputSource | None = None
    _types = False
    _output: _Output | None = None
    _unclaimed: _Output | None = None

    def pressed(self, key: InputSource, *, types: bool) -> None:
        if key.control not in names.MODIFIER_OF:
            self._key, self._types, self._output = key, types, None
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
        output = _Output(str(value).casefold(), event.type == "on_text" and value != "\r")
        if self._key and self._claim(output):
            return self._key
        self._unclaimed = output
        return None

    def _claim(self, output: _Output) -> bool:
        if self._output is None and output.is_character == self._types:
            self._output = output
        return self._output == output
