"""The input handlers and bindings that a scene class declares."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import attrs

from scenekit._backend.events import EVENTS
from scenekit._base.classes import for_each_class
from scenekit._input.bindings import Table, merge, parse_table
from scenekit._input.holds import check_edge
from scenekit._input.keymap import Keymap, unknown_action
from scenekit._input.seats import check_player
from scenekit._stack.scene import ACTION_MARK

F = TypeVar("F", bound=Callable[..., object])


class Mark(NamedTuple):
    action: str
    release: bool
    repeat: bool
    player: int | None


def action(
    name: str, *, release: bool = False, repeat: bool = False, player: int | None = None
) -> Callable[[F], F]:
    """Mark a scene's method as the handler for an action's press, or else for its release.

    With `repeat`, it is called again and again while the action is held. With `player`, only that
    player's inputs count. An async method runs as a scene task, and does not start again while
    that task lives.
    """
    if not isinstance(name, str):
        raise TypeError('@action needs the name of an action, as in @action("accept").')
    check_edge(release=release, repeat=repeat)
    new = Mark(name, release, repeat, None if player is None else check_player(player))

    def mark(method: F) -> F:
        vars(method)[ACTION_MARK] = (*getattr(method, ACTION_MARK, ()), new)
        return method

    return mark


@attrs.frozen(eq=False)
class Declared:
    bindings: Table
    handlers: tuple[tuple[str, Mark], ...]  # With the name of each method.


@for_each_class
def declared_by(cls: type) -> Declared:
    """A subclass's bindings replace its bases', action by action."""
    bindings: Table = {}
    marks: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        if not hasattr(own := vars(base).get("bindings"), "__get__"):
            bindings |= parse_table(own)
        # An override keeps its base's actions, unless it names its own.
        marks |= {
            n: getattr(v, ACTION_MARK)
            for n, v in vars(base).items()
            if inspect.isfunction(v) and hasattr(v, ACTION_MARK)
        }
    for name in EVENTS:
        if inspect.iscoroutinefunction(getattr(cls, name, None)):
            raise TypeError(
                f"{cls.__name__}.{name}() is async, but pyglet handlers cannot wait. "
                "Make it a plain def that calls start_task(), or use @action."
            )
    handlers = tuple((method, mark) for method, own in marks.items() for mark in own)
    return Declared(bindings, handlers)


def bindings_of(scene: Any) -> Table:
    declared = declared_by(type(scene)).bindings
    if scene.bindings is type(scene).bindings:
        return declared
    return merge({**declared, **parse_table(scene.bindings)})


def check_actions(scene: Any, keymap: Keymap) -> None:
    """Raise if one of the scene's handlers is for an action that it does not have."""
    cls, known = type(scene), keymap.actions(bindings_of(scene)).table
    for method, (name, *_) in declared_by(cls).handlers:
        if name not in known:
            raise ValueError(f"{cls.__name__}.{method}: {unknown_action(name, known)}")
