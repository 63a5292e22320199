"""Finds what can still be heard or seen when whatever made it has gone."""

from __future__ import annotations

import gc
import itertools
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NamedTuple

from scenekit._audio.audio import Voice, channel_of
from scenekit._audio.channel import Channel
from scenekit._backend.pyglet import library, spies
from scenekit._base.deleted import is_deleted
from scenekit._stack.activity import Activity, Role
from scenekit._stack.entry import Entry, State
from scenekit.testing._checks.allowing import Allowed, Finding
from scenekit.testing._rig import Rig
from scenekit.testing._state import attributes
from scenekit.transitions._letterbox import ORDER as BARS
from scenekit.transitions._player import Run

LONG = 5.0  # Seconds. A sound that ends within that is only ringing out.


class _Remnant(NamedTuple):
    check: str
    maker: str
    entry: Callable[[], Entry | None]
    problem: str
    fix: str
    is_there: Callable[[], object]


class Remains:
    def __init__(self, rig: Rig, allowed: Allowed, undo: ExitStack) -> None:
        self._rig, self._allowed = rig, allowed
        self._remnants: dict[int, _Remnant] = {}  # By the object's identity.
        self._kept: list[object] = []
        self._overlaid: weakref.WeakValueDictionary[str, Any] = weakref.WeakValueDictionary()
        self._filters: dict[str, Callable[[], bool]] = {}
        self._serials = itertools.count(1)
        media = spies.Media(self._player_started, self._drawn, undo)
        media.watch_what_is_imported()
        rig.recorder.on_hook.add(media.watch_what_is_imported)
        rig.recorder.on_sound.add(self._sound_began)
        rig.recorder.on_filter.add(self._filter_added)

    def check(self) -> None:
        if self._rig.recorder.in_flight() or self._rig.recorder.shutdown:
            return
        for left in self._remnants.values():
            is_orphan = (entry := left.entry()) is None or entry.state is State.GONE
            if is_orphan and not self._allowed(left.check, left.maker) and left.is_there():
                gc.collect()  # A shape that nothing refers to goes by itself.
                if left.is_there():
                    raise Finding(left.check, left.maker, left.problem, left.fix)

    def _note(
        self, obj: object, check: str, what: str, fix: str, is_there: Callable[[], object]
    ) -> None:
        activity = self._rig.loop.owner()
        entry: Callable[[], Entry | None]
        if activity and activity.role is Role.TRANSITION and (run := self._run_of(activity)):
            maker, entry = type(run.transition).__name__, lambda: None
        elif activity and isinstance(activity.owner, Entry):
            maker, entry = activity.owner.name, weakref.ref(activity.owner)
        else:
            return
        problem = f"{maker} has gone, but {what}."
        self._remnants[id(obj)] = _Remnant(check, maker, entry, problem, fix, is_there)

    def _run_of(self, activity: Activity) -> Run | None:
        panes = self._rig.core.main.tree()
        return next((pane.run for pane in panes if pane.machine.runner is activity.runner), None)

    # Sounds.

    def _sound_began(self, channel: Channel) -> None:
        if channel.loops:
            self._note(
                channel,
                "sound",
                f"{channel.name}, which it gave to app.audio, goes on looping",
                "Play it with self.audio, or write self.defer(voice.stop).",
                lambda: not channel.has_ended() and not self._is_held(channel),
            )

    def _player_started(self, player: Any) -> None:
        is_ours = type(player).__module__.startswith("scenekit.")
        if is_ours or library.current.looks_after(player) or player.source is None:
            return
        loop = self._rig.loop
        end = loop.now + (player.source.duration or 0)

        def goes_on() -> bool:
            is_long = player.loop or end - loop.now > LONG
            return player.playing and is_long and not self._is_held(player)

        fix = "Use self.audio, or give the player to self.attach_node()."
        self._note(player, "sound", "a Player that it started plays on", fix, goes_on)

    def _is_held(self, sound: object) -> bool:
        """A scene may hand a sound on to the next."""
        held = (v for entry in self._rig.entries() for v in attributes(entry.scene).values())
        is_registered = id(sound) in self._rig.core.services.gates
        return is_registered or any(
            sound is (channel_of(value) if isinstance(value, Voice) else value) for value in held
        )

    # Pictures.

    def showing(self) -> dict[str, str]:
        """The app's filters, and what is on its overlay."""
        return {name: "showing" for name, is_there in self._filters.items() if is_there()} | {
            name: f"showing {getattr(obj, 'text', '')}".strip()
            for name, obj in self._overlaid.items()
            if _shows(obj)
        }

    def _filter_added(self, name: str, is_there: Callable[[], bool]) -> None:
        self._filters[f"the app's {name} {next(self._serials)}"] = is_there
        activity = self._rig.loop.owner()
        if activity and activity.role is Role.TRANSITION:
            fix = "Write ctx.defer(app.add_filter(...).dispose)."
            self._note(is_there, "leftover", f"its {name} is still on the app", fix, is_there)

    def _drawn(self, obj: Any) -> None:
        rig, batch = self._rig, obj.batch
        if batch is not None and rig.core.compositor.is_overlay(batch):
            self._overlaid[f"the overlay's {type(obj).__name__} {next(self._serials)}"] = obj
        if (activity := rig.loop.owner()) is None or batch is None:
            return
        reference, what = weakref.ref(obj), f"a {type(obj).__name__} that it made is still showing"

        def shows(where: Callable[[Rig, Any], bool]) -> bool:
            return (found := reference()) is not None and _shows(found) and where(rig, found)

        if activity.role is not Role.TRANSITION:
            if rig.core.compositor.is_overlay(batch):
                fix = "Delete it with self.defer(), or use app.covered() or Letterbox(self)."
                self._note(obj, "leftover", what, fix, lambda: shows(_hides_the_game))
        elif (run := self._run_of(activity)) and not run.has_batch(batch):
            # These are in cycles, so a game shows them until the collector happens to run.
            self._kept += [run.ctx.state, *[obj] * hasattr(obj, "document")]
            fix = "Draw in ctx.batch, or delete it with ctx.defer()."
            self._note(obj, "leftover", what, fix, lambda: shows(_is_drawn))


def _shows(obj: Any) -> bool:
    if is_deleted(obj) or not obj.visible or not getattr(obj, "opacity", 1):
        return False
    return all(
        getattr(obj, name, 1) not in (0, "") for name in ("width", "height", "radius", "text")
    )


def _is_drawn(rig: Rig, obj: Any) -> bool:
    own = (value for entry in rig.entries() for value in attributes(entry.scene).values())
    return rig.core.compositor.is_overlay(obj.batch) or any(obj.batch is value for value in own)


def _hides_the_game(rig: Rig, obj: Any) -> bool:
    """A scene may well leave a cursor or a HUD on the overlay, but not a fade or cinema bars."""
    width, height = (getattr(obj, side, None) or 0 for side in ("width", "height"))
    is_bar = getattr(obj.group, "order", None) == BARS
    return width >= rig.app.size[0] and (is_bar or height >= rig.app.size[1])
