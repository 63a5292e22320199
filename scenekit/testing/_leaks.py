"""Finds what outlives the scene that made it."""

from __future__ import annotations

import asyncio
import gc
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import attrs
import pyglet.clock

from scenekit._assets.scope import AssetScope
from scenekit._eager import Eager
from scenekit._stack.scene import Scene
from scenekit._stack.visit import Status, Visit
from scenekit.testing._virtual import VirtualLoop, patch

if TYPE_CHECKING:
    from scenekit._app.coordinator import SceneCoordinator


class Leak(AssertionError):
    """Something outlived its scene."""


@attrs.define(eq=False)
class _Suspect:
    visit: Callable[[], Visit | None]  # Weak, so that the check does not keep scenes alive.
    report: str
    alive: Callable[[], object]
    orphaned: bool = False


def _name(fn: object) -> str:
    return str(getattr(fn, "__qualname__", type(fn).__name__))


class Leaks:
    def __init__(self, app: SceneCoordinator, loop: VirtualLoop, undo: ExitStack) -> None:
        self._app, self._loop = app, loop
        self._suspects: list[_Suspect] = []
        self._gl_suspects: list[_Suspect] = []
        self._found: dict[str, None] = {}
        self._tasks: weakref.WeakSet[asyncio.Task[Any]] = weakref.WeakSet()
        patch(undo, asyncio.get_running_loop(), "create_task", self._create_task)
        self._clock = pyglet.clock.get_default()
        for name in ("schedule", "schedule_once", "schedule_interval", "schedule_interval_soft"):
            patch(undo, self._clock, name, self._schedule)
        patch(undo, AssetScope, "__init__", self._make_scope)
        if app.window is not None:
            patch(undo, app.window, "push_handlers", self._push_handlers)
            from pyglet.image import Texture
            from pyglet.image.buffer import Framebuffer, Renderbuffer

            for cls in (Texture, Framebuffer, Renderbuffer):
                patch(undo, cls, "__init__", self._make_gl_object)

    def _suspect(
        self, what: str, fix: str, alive: Callable[[], object], *, gl: bool = False
    ) -> None:
        activity = self._loop.owner()
        if activity and activity.visit and activity.visit is not self._app._own:
            report = f"{activity} left {what}. {fix}"
            suspects = self._gl_suspects if gl else self._suspects
            suspects.append(_Suspect(weakref.ref(activity.visit), report, alive))

    def _create_task(self, real: Any, coroutine: Any, **options: Any) -> Any:
        task = real(coroutine, **options)
        frame = getattr(coroutine, "cr_frame", None)
        ours = frame and frame.f_globals.get("__name__", "").startswith("scenekit.")
        if not ours and not isinstance(coroutine, Eager) and self._loop.owner():
            self._tasks.add(task)
            what = f"the task {_name(coroutine)} running"
            self._suspect(what, "Start it with self.start_task().", lambda: not task.done())
        return task

    def _schedule(self, real: Any, fn: Any, *args: Any, **kwargs: Any) -> None:
        real(fn, *args, **kwargs)

        def alive() -> bool:
            items = (*self._clock._schedule_items, *self._clock._schedule_interval_items)
            return any(item.func == fn for item in items)

        # pyglet's own, such as the blinking of a caret, are not the scene's to undo.
        if not (getattr(fn, "__module__", None) or "").startswith("pyglet."):
            self._suspect(f"{_name(fn)} on pyglet's global clock", "Use self.clock.", alive)

    def _push_handlers(self, real: Any, *args: Any, **kwargs: Any) -> None:
        real(*args, **kwargs)
        window = self._app.window
        frame = window._event_stack[0]
        self._suspect(
            f"{', '.join(frame)} pushed on the window",
            "Use self.attach_node(), or define the handlers on the scene.",
            lambda: frame and any(frame is other for other in window._event_stack),
        )

    def _make_scope(self, real: Any, scope: AssetScope, *args: Any, **kwargs: Any) -> None:
        real(scope, *args, **kwargs)
        self._suspect(
            f"the asset scope {scope.name!r} open",
            "Use self.assets, app.assets.shared or app.register_asset_scope().",
            lambda: not scope.closed and not self._has_owner(scope),
        )

    def _has_owner(self, scope: AssetScope) -> bool:
        stage = self._app.scenes.stage
        ties = (tie for visit in (*stage.visits, *stage.preloaded) for tie in visit.ties)
        return scope is scope._cache.shared or any(getattr(t, "scope", None) is scope for t in ties)

    def _make_gl_object(self, real: Any, obj: Any, *args: Any, **kwargs: Any) -> None:
        real(obj, *args, **kwargs)
        caller = sys._getframe(2)
        if caller.f_code.co_name == "create" and caller.f_back:
            caller = caller.f_back
        # pyglet caches fonts and images for good, and that is no scene's fault.
        if not caller.f_globals.get("__name__", "").startswith(("pyglet.", "scenekit.")):
            reference = weakref.ref(obj)
            self._suspect(
                f"a {type(obj).__name__} on the GPU",
                "Delete it with self.defer(), or keep it only on the scene.",
                lambda: getattr(reference(), "_id", getattr(reference(), "id", None)),
                gl=True,
            )

    def after_frame(self) -> None:
        """Something that is still there a whole frame after its scene is a leak."""
        if self._suspects:
            self._suspects = [suspect for suspect in self._suspects if suspect.alive()]
            for suspect in self._suspects:
                if suspect.orphaned:
                    self._found[suspect.report] = None
                visit = suspect.visit()
                suspect.orphaned = visit is None or visit.status is Status.GONE

    def before_quit(self) -> None:
        for fn, place in self._app_wide_callbacks():
            scene = getattr(fn, "__self__", None)
            if isinstance(scene, Scene) and "_app" in vars(scene) and "_visit" not in vars(scene):
                report = f"{scene.name} left {_name(fn)} on {place}. Undo that with self.defer()."
                self._found[report] = None
        for suspect in self._suspects:
            if "asset scope" in suspect.report and suspect.alive():  # `quit` closes them all.
                visit = suspect.visit()
                if visit is None or visit.status is Status.GONE:
                    self._found[suspect.report] = None

    def _app_wide_callbacks(self) -> Iterator[tuple[object, str]]:
        for timer in self._app.clock._active():
            yield getattr(timer, "fn", None), "app.clock"
        for context in self._app.input.contexts:
            for handlers in context._handlers.values():
                yield from ((handler, "app.input") for handler in handlers)

    async def after_quit(self) -> Leak | None:
        self._found |= {suspect.report: None for suspect in self._suspects if suspect.alive()}
        if any(suspect.alive() for suspect in self._gl_suspects):
            gc.collect()
            # pyglet's batch for sprites that have none keeps their textures until it is rebuilt.
            pyglet.graphics.get_default_batch()._update_draw_list()
            gc.collect()
            # One that a scene still holds is freed with that scene, when the test lets go of it.
            self._found |= {
                s.report: None for s in self._gl_suspects if s.alive() and not s.visit()
            }
        for task in self._tasks:
            task.cancel()
        await self._loop.settle()
        return Leak("\n".join(self._found)) if self._found else None
