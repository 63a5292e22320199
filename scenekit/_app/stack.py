"""The public face of a stack: it checks each call, and passes a request to the machine."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, cast, get_args, overload

from scenekit._app.errors import ErrorPolicy
from scenekit._base.errors import SceneError, check_seconds
from scenekit._base.registration import AppRegistration
from scenekit._stack.change import StackEvent
from scenekit._stack.cover import Covered
from scenekit._stack.dialogs import ask
from scenekit._stack.machine import Machine
from scenekit._stack.operation import Operation, SceneOperation
from scenekit._stack.ports import Host, Instrument, Owner, Saves, Transitions
from scenekit._stack.request import (
    REMOVALS,
    Default,
    Navigation,
    Request,
    Target,
    check_transition_option,
)
from scenekit._stack.scene import Scene, check_scene
from scenekit._stack.schedule import OnConflict

if TYPE_CHECKING:
    from scenekit._app.scene import AppScene
    from scenekit.transitions import Transition

Scenes: TypeAlias = Scene | Sequence[Scene]
TransitionOption: TypeAlias = "Transition | Default | None"

R = TypeVar("R")
D = TypeVar("D")

DEFAULT = Default.TRANSITION
_POLICIES = get_args(OnConflict)


class Navigator:
    """The calls that a stack and a coordinator have in common.

    Each navigation is accepted at the call and returns a `SceneOperation`. One that adds a scene
    also takes a list, bottom first, and brings in all of it or none. `transition` names an effect,
    or `None` for none. `on_conflict` says what happens if another is in flight: `"cancel"` it,
    `"queue"` behind it, or `"ignore"` this call.
    """

    def __init__(self, machine: Machine, on_conflict: OnConflict) -> None:
        self._machine, self._on_conflict = machine, check_policy(on_conflict)

    def push(
        self,
        scene: Scenes,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Put `scene` on top. The scene beneath is suspended."""
        return SceneOperation(self._submit("push", scene, None, transition, on_conflict))

    def pop(
        self, *, transition: TransitionOption = DEFAULT, on_conflict: OnConflict | None = None
    ) -> SceneOperation:
        """Take the top scene off, and resume the one beneath."""
        return SceneOperation(self._submit("pop", None, None, transition, on_conflict))

    def replace(
        self,
        scene: Scenes,
        target: Target | None = None,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Put `scene` in place of `target` and everything above it.

        With no target, that is the topmost scene that is not a HUD. A HUD replaces the top scene.
        """
        return SceneOperation(self._submit("replace", scene, target, transition, on_conflict))

    def pop_to(
        self,
        target: Target,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Take off everything above `target`: a scene, or the topmost scene of a class."""
        return SceneOperation(self._submit("pop_to", None, target, transition, on_conflict))

    def reset(
        self,
        scene: Scenes,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Put `scene` in place of every scene."""
        return SceneOperation(self._submit("reset", scene, None, transition, on_conflict))

    def clear(
        self, *, transition: TransitionOption = DEFAULT, on_conflict: OnConflict | None = None
    ) -> SceneOperation:
        """Take every scene off."""
        return SceneOperation(self._submit("clear", None, None, transition, on_conflict))

    def suspend(self) -> SceneOperation:
        """Wait for the running operation, then suspend the running scenes until `resume`."""
        return SceneOperation(self._machine.submit(Request("suspend"), "queue"))

    def resume(self) -> SceneOperation:
        """Undo `suspend`."""
        return SceneOperation(self._machine.submit(Request("resume"), "queue"))

    @overload
    async def ask(self, scene: AppScene[R], *, transition: TransitionOption = ...) -> R | None: ...
    @overload
    async def ask(
        self, scene: AppScene[R], default: D, *, transition: TransitionOption = ...
    ) -> R | D: ...
    async def ask(
        self, scene: Scene, default: Any = None, *, transition: TransitionOption = DEFAULT
    ) -> Any:
        """Push `scene` and return what it passes to `dismiss`, once the caller has resumed.

        Returns `default` if it leaves any other way, or never arrives. Cancelling the caller
        dismisses it.
        """
        return await ask(
            self._machine,
            lambda: self._submit("push", check_scene(scene), None, transition, None),
            default,
        )

    def covered(self, transition: Transition | None) -> AbstractAsyncContextManager[None]:
        """For `async with`: cover the scenes, run the block, and reveal them again.

        The scenes have no input meanwhile. A navigation takes the cover over, and the block
        still runs.
        """
        check_transition_option(transition)
        return Covered(self._machine, transition)

    def preload(self, scene: Scene) -> AppRegistration:
        """Run `scene.load()` in the background. A later navigation to it joins that load.

        Disposing the registration before then discards the load and what it acquired.
        """
        return self._machine.preload(check_scene(scene))

    def _submit(
        self,
        kind: Navigation,
        scene: Scenes | None,
        target: Target | None,
        transition: TransitionOption,
        on_conflict: OnConflict | None,
    ) -> Operation:
        scenes = () if kind in REMOVALS else check_scenes(kind, scene)
        for each in scenes:
            self._machine.host.check(each)
        if (target is not None or kind == "pop_to") and not isinstance(target, Scene | type):
            raise TypeError(f"{kind}() needs a scene or a scene class as target, not {target!r}.")
        check_transition_option(transition)
        policy = self._on_conflict if on_conflict is None else check_policy(on_conflict)
        return self._machine.submit(Request(kind, scenes, target, transition), policy)


class SceneStack(Navigator):
    """A stack of scenes, and the only code that runs their hooks. It needs no window.

    `on_error` gets each error that no awaiter takes; by default these are logged. A hook or task
    that goes on for `shutdown_timeout` after it was cancelled, or after `shutdown`, is cancelled.
    """

    def __init__(
        self,
        *,
        on_error: Callable[[BaseException], object] | None = None,
        on_conflict: OnConflict = "cancel",
        shutdown_timeout: float = 5.0,
    ) -> None:
        machine = Machine(
            errors=ErrorPolicy(on_error, lambda: self._machine),
            host=Host(),
            owner=Owner(),
            saves=Saves(),
            transitions=Transitions(),
            instrument=Instrument(),
            timeout=check_seconds("shutdown_timeout", shutdown_timeout),
        )
        super().__init__(machine, on_conflict)

    @property
    def top(self) -> AppScene | None:
        """The top scene as of the last commit."""
        entries = self._machine.entries
        return cast("AppScene", entries[-1].scene) if entries else None

    @property
    def count(self) -> int:
        """The number of scenes as of the last commit."""
        return len(self._machine.entries)

    def scenes(self) -> list[AppScene]:
        """The scenes as of the last commit, bottom first."""
        return [cast("AppScene", entry.scene) for entry in self._machine.entries]

    @property
    def transitioning(self) -> bool:
        """Whether a navigation is in flight."""
        return self._machine.is_navigating

    def add_observer(self, observer: Callable[[StackEvent], object]) -> AppRegistration:
        """Call `observer`, plain or async, at each commit and each transition's start and end."""
        return self._machine.observers.add(observer)

    def start(
        self,
        scene: Scenes,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Put the first scene on an empty stack."""
        return SceneOperation(self._submit("start", scene, None, transition, on_conflict))

    def shutdown(self) -> SceneOperation:
        """Cancel everything and exit every scene, top first. Nothing can supersede it."""
        return SceneOperation(self._machine.shut_down())


def transition_to(
    app: Navigator,
    scene: Scenes | None,
    transition: Transition | None,
    mode: Literal["replace", "push", "pop", "reset"] = "replace",
    *,
    on_conflict: OnConflict | None = None,
) -> SceneOperation:
    """Navigate behind `transition`. The same as passing `transition=` to the call named `mode`."""
    if mode not in ("replace", "push", "pop", "reset"):
        raise ValueError(f"mode must be 'replace', 'push', 'pop' or 'reset', not {mode!r}.")
    if mode == "pop" and scene is not None:
        raise TypeError("A pop reveals the scene beneath, so pass None as the scene.")
    return SceneOperation(app._submit(mode, scene, None, transition, on_conflict))


def check_scenes(call: str, given: object) -> tuple[Scene, ...]:
    if not isinstance(given, list | tuple):
        return (check_scene(given),)
    scenes = tuple(map(check_scene, given))
    if not scenes:
        raise SceneError(f"{call}() was given an empty list. Pass at least one scene.")
    if len(set(map(id, scenes))) < len(scenes):
        raise SceneError(f"{call}() was given one scene twice. Make a new one.")
    return scenes


def check_policy(on_conflict: OnConflict) -> OnConflict:
    if on_conflict not in _POLICIES:
        raise ValueError(f"on_conflict must be one of {_POLICIES}, not {on_conflict!r}.")
    return on_conflict
