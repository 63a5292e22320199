"""A block of the game's code that runs behind a transition, with no change of scene."""

from __future__ import annotations

from scenekit._stack.activity import current, refuse_endless_wait
from scenekit._stack.machine import Machine
from scenekit._stack.mount import machines_on
from scenekit._stack.operation import Phase, SceneOperation
from scenekit._stack.request import Request


class Covered:
    """Blocks that overlap share one cover, so that none of them waits for another."""

    def __init__(self, machine: Machine, transition: object) -> None:
        self._machine, self._request = machine, Request("cover", transition=transition)

    async def __aenter__(self) -> None:
        machine, fix = self._machine, "Use it in an @action method or a start_task() task."
        await refuse_endless_wait(machine.runner, "covered()", fix)
        held = (op for op in machine.queue if op.cover and op.cover.holders and op.is_undecided)
        self._operation = operation = next(held, None) or machine.submit(self._request, "queue")
        assert operation.cover is not None
        self._cover, self._holder = operation.cover, current.get()
        self._cover.holders.append(self._holder)
        try:
            await self._cover.hidden
            if operation.done:  # The block still runs, unless the effect has failed.
                await SceneOperation(operation)
        except BaseException:
            self._let_go()
            raise

    async def __aexit__(self, kind: object, *_: object) -> None:
        # A level that replaces itself is cancelled half-way, and its successor is not there yet.
        inner = (op for machine in machines_on(self._machine) for op in machine.queue)
        if kind and self._holder and (own := [op for op in inner if op.asker is self._holder]):
            own[-1].when_done(self._let_go)
            return
        self._let_go()
        if kind is None and not self._cover.holders:
            await SceneOperation(self._operation)

    def _let_go(self) -> None:
        self._cover.holders.remove(self._holder)
        if not self._cover.holders:
            self._cover.news.finish(None)
            if self._operation.phase in (Phase.HELD, Phase.QUEUED):
                self._operation.cancel()
