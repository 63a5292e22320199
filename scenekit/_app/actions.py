"""The input handlers and bindings that a scene class declares."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import attrs

from scenekit._input.bindings import Table, merge, parse_table
from scenekit._input.events import EVENTS

F = TypeVar("F", bound=Callable[..., object])


def action(name: str, *, release: bool = False) -> Callable[[F], F]:
    """Mark a scene's method as the handler for an action's press, or else for its release.

    An async method runs as a scene task, and does not start again while that task lives.
    """
    if not isinstance(name, str):
        raise TypeError('@action needs the name of an action, as in @action("accept").')

    def mark(method: F) -> F:
        vars(method)["_actions"] = (*getattr(method, "_actions", ()), (name, release))
        return method

    return mark


@attrs.frozen(eq=False)
class Declared:
    bindings: Table
    handlers: tuple[tuple[str, str, bool], ...]  # Method, action, and whether on release.


def declared_by(cls: type) -> Declared:
    """Read once for each class. A subclass's bindings replace its bases', action by action."""
    if (found := vars(cls).get("_declared")) is None:
        bindings: Table = {}
        marks: dict[str, Any] = {}
        for base in reversed(cls.__mro__):
            if not hasattr(own := vars(base).get("bindings"), "__get__"):
                bindings |= parse_table(own)
            # An override keeps its base's actions, unless it names its own.
            marks |= {
                n: v._actions
                for n, v in vars(base).items()
                if inspect.isfunction(v) and hasattr(v, "_actions")
            }
        for name in EVENTS:
            if inspect.iscoroutinefunction(getattr(cls, name, None)):
                raise TypeError(
                    f"{cls.__name__}.{name}() is async, but pyglet handlers cannot wait. "
                    "Make it a plain def that calls start_task(), or use @action."
                )
        handlers = tuple((method, a, up) for method, named in marks.items() for a, up in named)
        found = cls._declared = Declared(bindings, handlers)  # type: ignore[attr-defined]
    assert isinstance(found, Declared)
    return found


def bindings_of(scene: Any) -> Table:
    declared = declared_by(type(scene)).bindings
    if scene.bindings is inspect.getattr_static(type(scene), "bindings"):
        return declared
    return merge({**declared, **parse_table(scene.bindings)})
