"""The stack's record of one stay of a scene. It is all that the library keeps on a scene."""

from __future__ import annotations

import enum
from collections.abc import Awaitable, Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import attrs

from scenekit._stack.activity import Role
from scenekit._stack.scope import Lifetime, Readiness, Scope

if TYPE_CHECKING:
    from scenekit._stack.job import Job
    from scenekit._stack.machine import Machine
    from scenekit._stack.mount import Mount
    from scenekit._stack.operation import Operation
    from scenekit._stack.scene import Scene

T = TypeVar("T")


class State(enum.Enum):
    NEW = "new"
    LOADING = "loading"
    ENTERING = "entering"
    AWAKE = "awake"
    SUSPENDED = "suspended"
    EXITING = "exiting"
    EXITED = "exited"  # It may still load and enter again, to go back.
    GONE = "gone"


ENTERED = (State.AWAKE, State.SUSPENDED)


@attrs.define(eq=False)
class Dismissal:
    result: object
    transition: object
    operation: Operation | None = None


class Entry(Scope):
    """Scenes may be unhashable or compare equal. Entries go by identity."""

    state = State.NEW
    depth: int | None = None  # Its place in the last commit.
    machine: Machine | None = None  # The one that the scene is on, or was last on.
    has_loaded = False
    preload: Job[None] | None = None
    preloaders = 0  # Registrations that have not been disposed.
    is_arriving = False
    is_promised = False  # The game takes it to have arrived, so what is pushed goes on top of it.
    held: tuple[Operation, ...] = ()  # Asked for while arriving. They wait until it is on top.
    dismissal: Dismissal | None = None
    is_asked = False  # Whether `ask` opened it.
    opened_with: object = None  # The transition that `ask` played for it.
    mounts: tuple[Mount, ...] = ()  # Its layers, lowest first.
    parts: Any = None  # What the app keeps for this stay.
    former_parts: Any = None  # Those of the last stay, until this one begins.

    def __init__(self, scene: Scene, last: Entry | None = None) -> None:
        self.scene = scene
        self.tasks = {}
        self.holdings = {} if last is None else last.holdings
        if last is not None:
            self.machine, self.former_parts = last.machine, last.parts or last.former_parts

    @property
    def name(self) -> str:
        return str(self.scene.name)

    @property
    def is_in_use(self) -> bool:
        return self.state not in (State.NEW, State.GONE)

    @property
    def is_whole(self) -> bool:
        """Whether it has entered, and has not begun to leave."""
        return self.is_open and self.state in ENTERED

    def lineage(self) -> Iterator[Entry]:
        """Itself, the scene that owns its layer, and so on outwards. For a scene that is in use."""
        entry: Entry | None = self
        while entry:
            yield entry
            entry = entry.runner.scene

    def is_stalled(self) -> bool:
        """Whether it is stopped, and by more than an operation that will end by itself."""
        queues = (entry.machine.queue for entry in self.lineage() if entry.machine)
        is_passing = any(queue and not queue[0].plays_on for queue in queues)
        return self.readiness is Readiness.STOPPED and not is_passing

    def start_task(
        self, work: Callable[[], Awaitable[T]], what: str, role: Role = Role.TASK
    ) -> Job[T]:
        if self.state is State.NEW:
            raise self._refusal(what, "has not begun to load")
        return super().start_task(work, what, role)

    def _usual_lifetime(self) -> Lifetime:
        # Going back runs `load` and `enter` again, which would register it twice.
        return Lifetime.LOAD if self.state in (State.LOADING, State.ENTERING) else Lifetime.STAY

    def drop_held(self) -> None:
        held, self.held, self.is_arriving = self.held, (), False
        for operation in held:
            operation.cancel()


def last_entry(scene: Scene) -> Entry | None:
    """The scene's record, which may be of a stay that is over."""
    entry: Entry | None = scene.__dict__.get("_scenekit")
    return entry if entry is not None and entry.scene is scene else None  # A copy has none.


def entry_of(scene: Scene) -> Entry:
    """The record of the scene's present stay, or else of its next."""
    entry: Entry | None = scene.__dict__.get("_scenekit")
    if entry is None or entry.scene is not scene or entry.state is State.GONE:
        entry = scene.__dict__["_scenekit"] = Entry(scene, last_entry(scene))
    return entry
