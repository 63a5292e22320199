"""The app's state, and those who watch it."""

from __future__ import annotations

import asyncio
import collections
import enum
import weakref
from collections.abc import AsyncIterator, Callable

from scenekit._base.errors import log
from scenekit._base.registration import AppRegistration, Registry, check_plain
from scenekit._stack.activity import Activity
from scenekit._stack.runner import Fail, Runner


class AppState(enum.StrEnum):
    """What the app is doing. The members are also reachable in upper case."""

    boot = "boot"
    load = "load"
    active = "active"
    suspended = "suspended"
    shutdown = "shutdown"
    failure = "failure"

    BOOT, LOAD, ACTIVE, SUSPENDED, SHUTDOWN, FAILURE = (
        boot,
        load,
        active,
        suspended,
        shutdown,
        failure,
    )


class States:
    def __init__(self, runner: Runner) -> None:
        self.state = AppState.boot
        self._runner = runner
        self._observers: Registry[Callable[[AppState], object]] = Registry()
        self._streams: weakref.WeakSet[_Stream] = weakref.WeakSet()

    def add_observer(self, observer: Callable[[AppState], object]) -> AppRegistration:
        check_plain("An observer", observer, "Use `async for state in app.states()` instead.")
        return self._observers.add(observer)

    def stream(self) -> AsyncIterator[AppState]:
        stream = _Stream(ended=self.state is AppState.shutdown)
        self._streams.add(stream)
        return stream

    def set(self, state: AppState, fail: Fail) -> None:
        self.state = state
        log.debug("app %s", state)
        if self._streams:
            for stream in self._streams:
                stream.put(state)
        if self._observers:
            for observer in self._observers:
                activity = Activity("an observer", self._runner)
                activity.blocking = True
                self._runner.call(activity, fail, observer, state)
                activity.blocking = False


class _Stream(AsyncIterator[AppState]):
    """Hears every state from the moment that it is made, however slowly it is read."""

    def __init__(self, *, ended: bool) -> None:
        self._ended = ended
        self._unread: collections.deque[AppState] = collections.deque()
        self._arrived = asyncio.Event()

    def put(self, state: AppState) -> None:
        self._unread.append(state)
        self._ended = state is AppState.shutdown
        self._arrived.set()

    async def __anext__(self) -> AppState:
        while not self._unread:
            if self._ended:
                raise StopAsyncIteration
            self._arrived.clear()
            await self._arrived.wait()
        return self._unread.popleft()
