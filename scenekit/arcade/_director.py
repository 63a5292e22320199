"""Shows and hides views, for the stack and for `window.show_view`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import arcade

from scenekit._app.core import Core
from scenekit._base.errors import SceneError
from scenekit._base.patching import patch
from scenekit._base.registration import AppRegistration
from scenekit._base.turns import handed_to
from scenekit._stack.activity import Activity, Role, current
from scenekit._stack.entry import ENTERED, Entry, entry_of
from scenekit._stack.operation import SceneOperation
from scenekit._stack.request import Request, plan
from scenekit._stack.scene import Scene, is_hud, is_overlay
from scenekit.arcade import _private
from scenekit.arcade._belongings import belongings_of
from scenekit.arcade._drawing import take_still
from scenekit.arcade._events import Switchboard
from scenekit.arcade._stage import Stage
from scenekit.arcade._stay import Stay, stay_of


class _Change(NamedTuple):
    """A `show_view` whose navigation has yet to commit."""

    operation: SceneOperation
    arriving: Stay | None
    preload: AppRegistration | None
    hidden: list[Entry]


class Director:
    """`show_view` calls the views' hooks at once, as arcade does, and the stack catches up."""

    transition: Any = None
    current: Stay | None = None
    _change: _Change | None = None
    _is_taking_still = False

    def __init__(
        self,
        core: Core,
        stage: Stage,
        board: Switchboard,
        make_scene: Callable[[Any], Scene],
        undo: ExitStack,
    ) -> None:
        self._core, self._stage, self._board, self._make_scene = core, stage, board, make_scene
        self._window = window = stage.window
        self._show = arcade.Window.show_view
        self._unclaimed = window.current_view  # It was shown before there was an app.

        def show_view(real: Any, target: Any, new_view: Any) -> None:
            is_ours = target is window and isinstance(new_view, arcade.View)
            self._navigate(new_view) if is_ours else real(target, new_view)

        def hide_view(real: Any, target: Any) -> None:
            self._navigate(window) if target is window else real(target)

        patch(undo, arcade.Window, "show_view", show_view)
        patch(undo, arcade.Window, "hide_view", hide_view)
        undo.enter_context(core.frames.observers.add(self._settle))

    # For the stack.

    def enter(self, stay: Stay) -> None:
        if not (stay.is_showing or (self._change and stay.entry in self._change.hidden)):
            self._show_view(stay)

    def leave(self, stay: Stay) -> None:
        try:
            if stay.is_showing and stay.is_view:
                self._hide_view(stay)
        finally:
            stay.end()
            self._find_current()

    def _show_view(self, stay: Stay) -> None:
        window, view = self._window, stay.owner
        if (other := stay.belongings.stay) and other.is_showing:
            raise SceneError(f"That {stay.entry.name} is on the stack already. Make a new one.")
        unclaimed, self._unclaimed = self._unclaimed, None
        if view is (unclaimed or window) and not self._core.machine.entries:
            stay.look = self._stage.look()  # With the camera that it has set up.
        elif unclaimed:
            self._hide(unclaimed)
        stay.begin()
        self._find_current()
        if isinstance(view, arcade.View) and view is not unclaimed:
            _private.set_current_view(window, None)
            try:
                self._show(window, view)
            finally:
                self._find_current()

    def _hide_view(self, stay: Stay) -> None:
        if isinstance(stay.owner, arcade.View):
            self._stage.turn_to(stay)
            self._hide(stay.owner)

    def _hide(self, view: arcade.View) -> None:
        _private.set_current_view(self._window, view)
        try:
            view.on_hide_view()
        finally:
            belongings_of(view).remove_handlers_of(view)
            _private.set_current_view(self._window, None)

    def _find_current(self) -> None:
        views = [s for s in map(stay_of, self._core.machine.in_use) if s and s.is_view]
        self.current = next(
            (s for s in reversed(views) if s.is_showing and not is_hud(s.entry.scene)), None
        )
        view = self.current and self.current.owner
        is_view = isinstance(view, arcade.View)
        _private.set_current_view(self._window, view if is_view else self._unclaimed)

    # For the game.

    def _navigate(self, view: Any) -> None:
        core, caller = self._core, current.get()
        later = functools.partial(core.scope.call, "show_view", self._navigate, view)
        if handed_to(core.machine.loop, later):  # A thread has loaded the next view.
            return
        is_made_up = caller and caller.role is Role.MADE_UP_RELEASE
        if self._is_taking_still or is_made_up or core.machine.is_closed:
            return
        there: Stay | None = belongings_of(view).stay
        if there and there.is_showing and there is self.current:
            self._show_again(there)
        elif there and there.is_showing and there.pane.is_main and there.entry.depth is not None:
            scene, beneath = there.entry.scene, there.entry.depth + 1
            transition = self._transition_to(scene)
            operation = core.app.pop_to(scene, transition=transition, on_conflict="cancel")
            self._begin(_Change(operation, None, None, []), beneath, transition)
        elif there and there.is_showing:
            raise SceneError(f"show_view(): that {there.entry.name} is in use. Make a new one.")
        else:
            _private.set_current_view(self._window, None)  # Or a window would stand for its view.
            scene = self._make_scene(view)
            self._find_current()
            self._replace_with(scene, caller)

    def _show_again(self, stay: Stay) -> None:
        if isinstance(stay.owner, arcade.View):
            self._hide_view(stay)
            self._show(self._window, stay.owner)

    def _transition_to(self, scene: Scene) -> Any:
        has_screen = self._core.machine.entries
        return scene.default_transition or (self.transition if has_screen else None)

    def _replace_with(self, scene: Scene, caller: Activity | None) -> None:
        app, entries = self._core.app, self._core.machine.entries
        keep, target = plan(Request("replace", (scene,)), entries, len(entries)).keep, None
        asker = caller.owner if caller and isinstance(caller.owner, Entry) else None
        if asker and asker in entries[:keep] and not is_hud(asker.scene):
            keep, target = entries.index(asker), asker.scene  # It runs on beneath another.
        transition, preload = self._transition_to(scene), app.preload(scene)
        entry_of(scene).is_promised = True
        # A view that redirects as it is shown has no need to arrive first.
        arriving = self._change and self._change.arriving
        with _as(None if arriving and arriving.entry is asker else caller):
            operation = app.replace(scene, target, transition=transition, on_conflict="cancel")
        if operation.done:
            preload.dispose()
        else:
            change = _Change(operation, stay_of(entry_of(scene)), preload, [])
            self._begin(change, keep, transition)

    def _begin(self, change: _Change, keep: int, transition: Any) -> None:
        if change.operation.done:
            return
        older, self._change, self._board.has_changed_view = self._change, change, True
        leaving = list(self._core.machine.entries[keep:])
        change.hidden.extend(leaving)
        if older and not older.operation.committed:
            change.hidden.extend(older.hidden)
            if older.preload:
                older.preload.dispose()
        # Those that were on their way in are cancelled by now, or will be replaced in turn.
        coming = [e for e in self._core.machine.in_use if e.is_arriving and e.depth is None]
        stays = [s for s in map(stay_of, leaving + coming) if s and s.is_view and s.is_showing]
        for stay in stays:
            self._hold_picture(stay, change.arriving, transition)
        look = None
        for stay in reversed(stays):
            self._put_away(stay)
            look = look if is_overlay(stay.entry.scene) else self._stage.look_of(stay)
        if (arriving := change.arriving) is None:
            self._find_current()
            return
        arriving.look = look or arriving.look
        with _as(Activity("on_show_view", arriving.entry.runner, arriving.entry)):
            self._show_view(arriving)

    def _hold_picture(self, stay: Stay, heir: Stay | None, transition: Any) -> None:
        if transition is None:
            stay.heir = None if is_overlay(stay.entry.scene) else heir
        elif stay.entry.state in ENTERED:
            self._is_taking_still = True
            try:
                take_still(stay)
            finally:
                self._is_taking_still = False

    def _put_away(self, stay: Stay) -> None:
        stay.is_hidden = True
        stay.belongings.let_go(self._window)
        self._hide_view(stay)

    def _settle(self) -> None:
        """If one of the stack's own calls has cancelled a `show_view`, the old views come back."""
        if (change := self._change) is None or not change.operation.done:
            return
        self._change, call = None, self._core.scope.call
        if change.preload:
            change.preload.dispose()
        if change.operation.committed or self._core.machine.shutdown:
            return
        if (arriving := change.arriving) and arriving.is_showing:
            call("on_hide_view", self.leave, arriving)
        for entry in change.hidden:
            stay = stay_of(entry)
            if stay and stay.is_view and not stay.is_showing and entry.depth is not None:
                entry.call("on_show_view", self._show_view, stay)


@contextmanager
def _as(activity: Activity | None) -> Iterator[None]:
    token = current.set(activity)
    try:
        yield
    finally:
        current.reset(token)
