"""What a menu can offer. A row holds no state: it names the value that it shows and changes."""

from __future__ import annotations

import enum
import math
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from typing import Any

import attrs


@attrs.define(eq=False)
class Row:
    """What every row has."""

    label: str
    hint: str = attrs.field(default="", kw_only=True)
    """Shown beneath the rows while this one is selected."""
    detail: str = attrs.field(default="", kw_only=True)
    """A second line, beneath the label."""
    image: Any = attrs.field(default=None, kw_only=True)
    """A picture to the left of the label: an image or animation of pyglet's, or one of Pillow's."""
    enabled: bool = attrs.field(default=True, kw_only=True)
    """False: it is dimmed and does nothing. It can still be selected, for its hint."""

    @property
    def text(self) -> str:
        """What is shown to the right of the label."""
        return ""

    def press(self) -> object:
        """The player has accepted or clicked it."""
        return None


@attrs.define(eq=False)
class Button(Row):
    """Calls `action`, plain or async, with no arguments. An async one runs as a scene task."""

    action: Callable[[], object]
    value: object = attrs.field(default="", kw_only=True)
    """Shown at the right, as a price would be."""

    def __attrs_post_init__(self) -> None:
        if not callable(self.action):
            getattr(self.action, "close", lambda: None)()  # Or Python warns of a lost coroutine.
            raise TypeError(
                f"Button({self.label!r}) needs a function, not {self.action!r}. Do not call it: "
                "write `self.dismiss`, or `lambda: self.dismiss(True)`."
            )

    @property
    def text(self) -> str:
        return str(self.value)

    def press(self) -> object:
        return self.action()


@attrs.define(eq=False)
class Setting(Row):
    """A row for the attribute `name` of `owner`, or for that key if `owner` is a dict."""

    owner: Any
    name: str
    on_change: Callable[[Any], object] | None = attrs.field(default=None, kw_only=True)
    """Called with the new value, after it has been stored."""

    @property
    def value(self) -> Any:
        owner, name = self.owner, self.name
        try:
            return owner[name] if isinstance(owner, MutableMapping) else getattr(owner, name)
        except (AttributeError, KeyError, TypeError) as error:
            raise TypeError(
                f"{type(self).__name__}({self.label!r}) needs an object and the name of one of its "
                f'attributes, as in (settings, "speed"), but {owner!r:.60} has no {name!r}.'
            ) from error

    def set(self, value: object) -> object:
        if value == self.value:
            return None
        if isinstance(self.owner, MutableMapping):
            self.owner[self.name] = value
        else:
            setattr(self.owner, self.name, value)
        return self.on_change and self.on_change(value)

    def turn(self, way: int) -> object:
        """The player has pressed left, which is -1, or right."""
        raise NotImplementedError


@attrs.define(eq=False)
class Toggle(Setting):
    """Switches the attribute `name` of `owner`, or that key of a dict, on and off."""

    @property
    def text(self) -> str:
        return "On" if self.value else "Off"

    def press(self) -> object:
        return self.set(not self.value)

    def turn(self, way: int) -> object:
        return self.set(way > 0)


@attrs.define(eq=False)
class Slider(Setting):
    """Sets a number from `low` to `high`. If those and `step` are whole, so is the number."""

    low: float = 0.0
    high: float = 1.0
    step: float | None = None
    """The default is 1 between whole numbers, and otherwise a twentieth of the range."""
    format: Callable[[Any], str] | None = attrs.field(default=None, kw_only=True)
    """Gives the text for a value. The default from 0 to 1 is a percentage."""

    def __attrs_post_init__(self) -> None:
        if not (
            -math.inf < self.low <= self.high < math.inf and (self.step is None or self.step > 0)
        ):
            raise ValueError(
                f"Slider({self.label!r}) needs a low, a high that is no lower, and a step above "
                f"zero, not {self.low!r}, {self.high!r} and {self.step!r}."
            )

    @property
    def fraction(self) -> float:
        """How far along its track the value is, from 0 to 1."""
        span = self.high - self.low
        return float(max(0, min(1, (self.value - self.low) / span))) if span else 1.0

    @property
    def text(self) -> str:
        if self.format:
            return self.format(self.value)
        return f"{self.value:.0%}" if (self.low, self.high) == (0, 1) else f"{self.value:g}"

    @property
    def _step(self) -> float:
        span = self.high - self.low
        is_whole = isinstance(span, int) and (span > 1 or isinstance(self.value, int))
        return self.step or (1 if is_whole else span / 20 or 1)

    def turn(self, way: int) -> object:
        steps = round((max(self.low, min(self.value, self.high)) - self.low) / self._step, 6)
        return self._go_to(math.floor(steps) + 1 if way > 0 else math.ceil(steps) - 1)

    def slide(self, fraction: float) -> object:
        steps = fraction * (self.high - self.low) / self._step
        return self._go_to(math.ceil(steps) if fraction >= 1 else round(steps))

    def _go_to(self, steps: int) -> object:
        return self.set(max(self.low, min(round(self.low + steps * self._step, 9), self.high)))


@attrs.define(eq=False)
class Choice(Setting):
    """Picks one of `options`: a list, an enum, or a dict from each value to its text."""

    options: Iterable[Any]

    def __attrs_post_init__(self) -> None:
        options = self.options
        if not isinstance(options, Mapping):
            self.options = list(options)
        if isinstance(options, str):
            raise ValueError(f"Choice({self.label!r}) needs a list of options, not {options!r}.")
        self.enabled = self.enabled and bool(self.options)

    @property
    def text(self) -> str:
        value = self.value
        if isinstance(self.options, Mapping) and value in self.options:
            return str(self.options[value])
        if isinstance(value, enum.Enum):
            return in_words(value.name)
        return str(value) if self.options else ""

    def press(self) -> object:
        return self.turn(1)

    def turn(self, way: int) -> object:
        options, value = list(self.options), self.value
        index = options.index(value) + way if value in options else 0
        return self.set(options[index % len(options)])


def in_words(name: str) -> str:
    """A name from the game's code, such as `VERY_EASY`, as a player reads it."""
    return name.replace("_", " ").capitalize()
