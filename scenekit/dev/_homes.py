"""Where a game keeps each of its objects, so that the next version's own can be found."""

from __future__ import annotations

import collections
import enum
import itertools
import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._base.origin import games_modules, is_games_class
from scenekit._stack.scene import Scene

MAX_VALUES = 50_000  # Of each kind of root. The nearest are taken first.


class Slot(NamedTuple):
    name: str
    kind: type


Root: TypeAlias = Slot | str | Scene | SceneCoordinator  # Text is the name of a module.


class Step(NamedTuple):
    key: Any
    is_item: bool = False

    def take(self, owner: Any) -> Any:
        return owner[self.key] if self.is_item else getattr(owner, self.key)


class Home(NamedTuple):
    value: object
    root: Root
    steps: tuple[Step, ...] = ()


class Homes:
    def __init__(self, app: SceneCoordinator, scenes: Sequence[Scene]) -> None:
        clerk = core_of(app).saving.clerk
        slots = (clerk.open_values() if clerk else {}).items()
        modules = games_modules()
        self._found: dict[int, Home] = {}
        self._search(Home(value, Slot(name, type(value))) for name, value in slots)
        self.progress = progress = set(self._found)
        self._search(_services_of(app))
        self._search(Home(module, module.__name__) for module in modules)
        # What is in a restorable scene's fields stays its own, whoever else has it.
        self._search(Home(scene, scene) for scene in scenes if scene.restorable)
        self._search([Home(app, app), *(Home(s, s) for s in scenes if not s.restorable)])
        near = [part for module in modules for part in _parts(Home(module, module.__name__))]
        near += [p for each in near if _is_own(each.value) for p in _parts(each)]
        # An earlier scene, which will not run again, may have set these.
        self.variables = [
            *(home for home in near if id(home.value) in progress),
            *(home for home in _parts(Home(app, app)) if home.steps[0].key[0] != "_"),
        ]

    def of(self, value: object) -> Home | None:
        return self._found.get(id(value))

    def _search(self, roots: Iterable[Home]) -> None:
        queue, room = collections.deque(roots), MAX_VALUES
        self._found |= {id(home.value): home for home in queue if _has_identity(home.value)}
        queue = collections.deque(home for home in queue if not is_service(home.value))
        while queue:
            for part in itertools.islice(_parts(queue.popleft()), room):
                room -= 1
                if id(part.value) not in self._found and _has_identity(part.value):
                    self._found[id(part.value)] = part
                    queue.extend([part] * (not is_service(part.value)))


def _services_of(app: SceneCoordinator) -> Iterator[Home]:
    for path in ("audio", "audio.volumes", "clock", "input", "layers", "scenes"):
        yield Home(operator.attrgetter(path)(app), app, tuple(map(Step, path.split("."))))


def is_service(value: object) -> bool:
    """Such as a layer or a clock, which is of no use once its app has quit."""
    package, _, part = type(value).__module__.partition(".")
    is_live = package == "scenekit" and part.startswith(("_app", "_audio", "_input", "_time"))
    return is_live and not isinstance(value, Scene | SceneCoordinator | enum.Enum | tuple)


def _parts(home: Home) -> Iterator[Home]:
    value: Any = home.value
    if isinstance(value, dict):
        parts = ((Step(k, True), v) for k, v in value.items() if type(k) in (str, int, tuple))
    elif isinstance(value, list | collections.deque):
        parts = ((Step(n, True), item) for n, item in enumerate(value))
    else:
        slots = (n for cls in type(value).__mro__ for n in vars(cls).get("__slots__", ()))
        names = [*getattr(value, "__dict__", ()), *slots]
        own = (name for name in names if not name.startswith(("__", "_scenekit")))
        parts = ((Step(name), getattr(value, name, None)) for name in own)
    return (Home(part, home.root, (*home.steps, step)) for step, part in parts)


def _is_own(value: object) -> bool:
    """One of the game's classes, or an object of one."""
    return is_games_class(value if isinstance(value, type) else type(value))


def _has_identity(value: object) -> bool:
    is_object = _is_own(value) and not isinstance(value, Scene | enum.Enum | type | tuple)
    return (
        is_object or is_service(value) or isinstance(value, dict | list | set | collections.deque)
    )
