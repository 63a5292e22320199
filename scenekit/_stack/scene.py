"""The part of a scene that the stack needs: its hooks, its tasks and its clean-ups."""

from __future__ import annotations

import asyncio
import inspect
import weakref
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from scenekit._base.registration import AppRegistration
from scenekit._stack.entry import State, entry_of
from scenekit._stack.scope import Cleanup, Release

T = TypeVar("T")
Args = TypeVarTuple("Args")

ASYNC_HOOKS = ("load", "enter", "exit", "suspend", "resume")
HOOKS = frozenset((*ASYNC_HOOKS, "update", "draw", "resize", "handle_input"))
ACTION_MARK = "_scenekit_actions"  # What `@action` sets on a method.

_checked: weakref.WeakSet[type] = weakref.WeakSet()


class _ClassName:
    def __get__(self, scene: object, owner: type) -> str:
        if scene is None:
            # Otherwise a dataclass field called `name` would take this as its default.
            raise AttributeError("name")
        return owner.__name__


class Scene:
    """The base of `AppScene`. It keeps no state that needs `__init__` to have run."""

    if TYPE_CHECKING:
        name: str
    else:
        name = _ClassName()

    pauses_below: bool = True
    """False: the scene beneath is not suspended, and keeps running."""
    takes_input: bool = True
    """False, together with `pauses_below`: the scene beneath keeps its input too."""
    default_transition: Any = None
    """Used when a navigation to this scene names no transition."""
    restorable: bool = False
    """True: a save can hold this scene, an attrs class or a dataclass, as the player's place."""

    def __init__(self, name: str | None = None) -> None:
        if name is not None:
            self.name = name

    def __repr__(self) -> str:
        return f"<scene {self.name}>"

    async def load(self) -> None:
        """Do slow or fallible preparation. No other scene has been touched yet."""

    async def enter(self) -> None:
        """Build the scene. A newer navigation may cancel this at any `await`."""

    async def exit(self) -> None:
        """Runs once for every `enter` that began, even one that did not finish."""

    async def suspend(self) -> None:
        """Another scene is about to cover this one, or the app is being suspended."""

    async def resume(self) -> None:
        """The scene is in play again, after `suspend`."""

    def start_task(self, fn: Callable[[*Args], Awaitable[T]], *args: *Args) -> asyncio.Task[T]:
        """Run `fn(*args)` as a task that is cancelled, and awaited, before this scene exits."""
        return entry_of(self).start_call(fn, args)

    def defer(self, cleanup: Callable[[], object]) -> AppRegistration:
        """Call `cleanup`, plain or async, straight after `exit`. The last one runs first.

        One that the constructor defers waits until the scene has left for good.
        """
        if not callable(cleanup):
            raise TypeError(
                f"{self.name}.defer() needs a function, not {cleanup!r}. "
                "Pass it without calling it."
            )
        entry = entry_of(self)
        phase = Release.REGISTRATIONS if entry.state is State.NEW else Release.CLEANUPS
        return entry.hold(Cleanup(cleanup, phase))


def is_overlay(scene: Scene) -> bool:
    """A plain `Scene` draws nothing, and has no such attribute."""
    return getattr(scene, "is_overlay", False)


def is_hud(scene: Scene) -> bool:
    return not (scene.pauses_below or scene.takes_input)


def check_scene(scene: object) -> Scene:
    """Raise `TypeError` unless `scene` is a scene with well-formed hooks."""
    if not isinstance(scene, Scene):
        if isinstance(scene, type) and issubclass(scene, Scene):
            name = scene.__name__
            raise TypeError(f"{name} is a class, and a scene is needed. Write {name}().")
        raise TypeError(f"{scene!r} is not a scene. Pass an instance of an AppScene subclass.")
    cls = type(scene)
    if cls not in _checked or not HOOKS.isdisjoint(scene.__dict__):
        for hook in sorted(HOOKS):
            if hasattr(scene, hook):
                check_hook(scene, hook)
        if HOOKS.isdisjoint(scene.__dict__):
            _checked.add(cls)
    return scene


def check_hook(scene: Scene, hook: str) -> None:
    fn = getattr(scene, hook)
    where = f"{type(scene).__name__}.{hook}"
    if not callable(fn) or hasattr(fn, ACTION_MARK):
        use = "an @action" if callable(fn) else f"an attribute ({fn!r})"
        raise TypeError(f"{where} is {use}, but {hook} is the name of a hook. Rename it.")
    waits = inspect.iscoroutinefunction(fn) or inspect.iscoroutinefunction(inspect.unwrap(fn))
    if hook in ASYNC_HOOKS and not waits:
        raise TypeError(f"{where}() is a plain def, but the stack awaits it. Write async def.")
    if hook not in ASYNC_HOOKS and waits:
        raise TypeError(
            f"{where}() is async, but it runs inside a frame and cannot wait. "
            "Make it a plain def, and move the waiting into start_task()."
        )
