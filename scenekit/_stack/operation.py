"""One request to a stack. Every navigation keeps the bottom scenes, then perhaps adds one."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from scenekit._errors import SceneError
from scenekit._stack.outcome import Outcome
from scenekit._stack.scene import Scene
from scenekit._stack.visit import Visit

if TYPE_CHECKING:
    from scenekit._stack.stack import SceneStack
    from scenekit._transition.base import Transition

Navigation: TypeAlias = Literal["start", "push", "pop", "replace", "pop_to", "reset", "clear"]
Kind: TypeAlias = Navigation | Literal["suspend", "resume", "shutdown", "discard"]
Target: TypeAlias = Scene | type[Scene]

REMOVALS = frozenset(("pop", "pop_to", "clear"))
NAVIGATIONS = REMOVALS | {"start", "push", "replace", "reset"}


class Default(enum.Enum):
    """The value of `transition=` when a call names none."""

    TRANSITION = "the destination's default_transition"


TransitionOption: TypeAlias = "Transition | Default | None"


class SceneOperation(Outcome):
    """A change that the stack has accepted. It happens whether or not it is awaited.

    Awaiting gives `True` if the change was committed and `False` if it was not, once the
    operation and its clean-up are over. Cancelling an awaiter cancels the operation.
    """

    committed = False
    """Whether the change has taken effect."""
    removed: tuple[Scene, ...] = ()
    """The scenes that it took off, top first."""
    from_scene: Scene | None = None
    """The top scene when the operation began."""
    to_scene: Scene | None = None
    """The scene that it leads to. Known once it has begun."""

    _cancelled = False  # It will not commit, if it has not yet.
    _hurried = False  # Its `load`, `enter` and transition are cut short.
    _began = False
    _serial = 0
    _visit: Visit | None = None  # Of the scene that it added, or that it discards.

    def __init__(
        self,
        stack: SceneStack,
        kind: Kind,
        scene: Scene | None = None,
        target: Target | None = None,
        transition: Any = None,
    ) -> None:
        self._stack = stack
        self.kind = kind
        self._scene = scene
        self._target = target
        self._transition = transition

    def __repr__(self) -> str:
        subject = self._target if self._scene is None else self._scene
        name = subject.__name__ if isinstance(subject, type) else getattr(subject, "name", "")
        return f"{self.kind}({name})"

    def cancel(self) -> None:
        """Before the commit, go back. After it, cut the reveal short. A shutdown goes on."""
        if not self.done and self.kind != "shutdown":
            self._stack.queue.cancel(self)

    _abandon = cancel

    def _keep(self, visits: Sequence[Visit], count: int) -> int:
        """How many of the bottom `count` scenes stay. Raises `SceneError` on misuse."""
        kind = self.kind
        if kind == "start" and count:
            raise SceneError(
                f"{self} needs an empty stack, but {visits[count - 1].name} is on it. "
                "Use replace() or reset()."
            )
        if kind == "pop" and not count:
            raise SceneError("pop() found the stack empty. Check `count` first, or use quit().")
        if self._target is not None:
            return self._find(self._target, visits, count) + (kind == "pop_to")
        if kind in ("pop", "replace"):
            return max(count - 1, 0)
        return 0 if kind in ("reset", "clear", "shutdown") else count

    def _find(self, target: Target, visits: Sequence[Visit], count: int) -> int:
        for index in reversed(range(count)):
            scene = visits[index].scene
            if scene is target or (isinstance(target, type) and isinstance(scene, target)):
                return index
        wanted = target.__name__ if isinstance(target, type) else target.name
        names = ", ".join(visit.name for visit in visits[max(count - 8, 0) : count]) or "nothing"
        raise SceneError(
            f"{self.kind}() cannot find {wanted} on the stack, which ends with: {names}. "
            "Name a scene, or the class of a scene, that is on it."
        )
