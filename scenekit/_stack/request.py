"""What a call asks of a stack, and the plan that follows: keep the bottom scenes, add these."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from scenekit._base.errors import SceneError
from scenekit._stack.entry import Entry
from scenekit._stack.scene import Scene, is_hud

Navigation: TypeAlias = Literal["start", "push", "pop", "replace", "pop_to", "reset", "clear"]
# A `tidy` changes nothing. It brings the scenes back in line, and discards unwanted preloads.
# A `leave` exits the scenes of a layer with their owner. They stay on it, in case that goes back.
Kind: TypeAlias = Navigation | Literal["cover", "suspend", "resume", "shutdown", "tidy", "leave"]
Target: TypeAlias = Scene | type[Scene]

REMOVALS = frozenset(("pop", "pop_to", "clear"))
NAVIGATIONS = REMOVALS | {"start", "push", "replace", "reset"}
SHOWN = NAVIGATIONS | {"cover"}  # These may have a transition, and take the scenes' input away.


class Default(enum.Enum):
    """The value of `transition=` when a call names none."""

    TRANSITION = "the destination's default_transition"


def check_transition_type(transition: object) -> None:
    if isinstance(transition, type):
        name = transition.__name__
        raise TypeError(f"{name} is a class, and a transition is needed. Write {name}().")
    if not hasattr(transition, "reveal"):
        raise TypeError(f"{transition!r} is not a transition. Pass one such as Fade(), or None.")


def check_transition_option(transition: object) -> None:
    """For a `transition=` argument, which may also be `None` or left out."""
    if transition is not Default.TRANSITION and transition is not None:
        check_transition_type(transition)


class Request(NamedTuple):
    kind: Kind
    scenes: tuple[Scene, ...] = ()  # Bottom first.
    target: Target | None = None
    transition: object = None

    @property
    def adds_only_huds(self) -> bool:
        return self.kind == "push" and all(map(is_hud, self.scenes))

    def __str__(self) -> str:
        subjects = self.scenes or (() if self.target is None else (self.target,))
        return f"{self.kind}({', '.join(map(_name, subjects))})"


class Plan(NamedTuple):
    keep: int
    add: tuple[Scene, ...]
    remove: Sequence[Entry]  # Top first.
    from_scene: Scene | None
    to_scene: Scene | None
    transition: object


def plan(request: Request, stack: Sequence[Entry], count: int) -> Plan:
    """What `request` does to the bottom `count` scenes of `stack`. Misuse raises `SceneError`."""
    keep = _keep(request, stack, count)
    add, remove = request.scenes, stack[keep:count][::-1]
    to_scene = add[-1] if add else stack[keep - 1].scene if keep else None
    if request.kind == "pop" and len(remove) > 1 and is_hud(remove[-1].scene):
        # A HUD is dismissed alone, since those above it belong to the same scene as it does.
        remove, to_scene = remove[-1:], remove[0].scene
    transition = request.transition if add or remove or request.kind == "cover" else None
    if transition is Default.TRANSITION:
        destination = next((scene for scene in reversed(add) if not is_hud(scene)), to_scene)
        transition = None if destination is None else destination.default_transition
    return Plan(keep, add, remove, stack[count - 1].scene if count else None, to_scene, transition)


def _keep(request: Request, stack: Sequence[Entry], count: int) -> int:
    kind = request.kind
    if kind == "start" and count:
        raise SceneError(
            f"{request} needs an empty stack, but {stack[count - 1].name} is on it. "
            "Use replace() or reset()."
        )
    if kind == "pop" and not count:
        raise SceneError("pop() found the stack empty. Check `count` first, or use quit().")
    if request.target is not None:
        return _find(kind, request.target, stack, count) + (kind == "pop_to")
    if kind == "replace" and not is_hud(request.scenes[0]):
        while count and is_hud(stack[count - 1].scene):  # They belong to the scene beneath.
            count -= 1
    if kind in ("pop", "replace"):
        return max(count - 1, 0)
    return 0 if kind in ("reset", "clear", "shutdown", "leave") else count


def _find(kind: Kind, target: Target, stack: Sequence[Entry], count: int) -> int:
    for index in reversed(range(count)):
        scene = stack[index].scene
        if scene is target or (isinstance(target, type) and isinstance(scene, target)):
            return index
    names = ", ".join(entry.name for entry in stack[max(count - 8, 0) : count]) or "nothing"
    raise SceneError(
        f"{kind}() cannot find {_name(target)} on the stack, which ends with: {names}. "
        "Name a scene, or the class of a scene, that is on it."
    )


def _name(subject: Target) -> str:
    return subject.__name__ if isinstance(subject, type) else str(subject.name)
