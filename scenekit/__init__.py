"""An asyncio-native scene stack and coordinator for pyglet games.

Each name loads on first use. A game starts sooner, and pytest can import this package's plugin
without paying for the rest.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scenekit import easing as easing
    from scenekit import filters as filters
    from scenekit._app.actions import action as action
    from scenekit._app.coordinator import SceneCoordinator as SceneCoordinator
    from scenekit._app.layers import Layer as Layer
    from scenekit._app.layers import ScreenLayers as ScreenLayers
    from scenekit._app.loading import LoadingScene as LoadingScene
    from scenekit._app.saving import SaveOperation as SaveOperation
    from scenekit._app.scene import AppScene as AppScene
    from scenekit._app.stack import SceneStack as SceneStack
    from scenekit._app.stack import transition_to as transition_to
    from scenekit._app.states import AppState as AppState
    from scenekit._assets.cache import AssetInfo as AssetInfo
    from scenekit._assets.files import AssetError as AssetError
    from scenekit._assets.files import AssetFile as AssetFile
    from scenekit._assets.loaders import AssetLoader as AssetLoader
    from scenekit._assets.map_objects import MapObject as MapObject
    from scenekit._assets.progress import LoadStep as LoadStep
    from scenekit._assets.scope import AssetCache as AssetCache
    from scenekit._assets.scope import AssetScope as AssetScope
    from scenekit._assets.sheets import Sheet as Sheet
    from scenekit._assets.tilemap import TileMap as TileMap
    from scenekit._audio.audio import AppAudio as AppAudio
    from scenekit._audio.audio import Audio as Audio
    from scenekit._audio.audio import SoundInfo as SoundInfo
    from scenekit._audio.audio import Voice as Voice
    from scenekit._audio.volumes import Volumes as Volumes
    from scenekit._base.errors import SceneError as SceneError
    from scenekit._base.errors import ShaderError as ShaderError
    from scenekit._base.registration import AppRegistration as AppRegistration
    from scenekit._input.context import InputContext as InputContext
    from scenekit._input.context import InputView as InputView
    from scenekit._input.events import InputEvent as InputEvent
    from scenekit._input.rebinding import InputBindings as InputBindings
    from scenekit._input.router import InputRouter as InputRouter
    from scenekit._run import run as run
    from scenekit._saves.errors import SaveError as SaveError
    from scenekit._saves.jobs import DiskJob as DiskJob
    from scenekit._saves.listing import Slot as Slot
    from scenekit._saves.store import SaveStore as SaveStore
    from scenekit._saves.store import Slots as Slots
    from scenekit._stack.change import StackEvent as StackEvent
    from scenekit._stack.operation import SceneOperation as SceneOperation
    from scenekit._time.clock import GameClock as GameClock
    from scenekit._time.clock import Timer as Timer
    from scenekit._tools.inspector import Inspector as Inspector
    from scenekit._tools.snapshot import SceneInfo as SceneInfo
    from scenekit._tools.snapshot import Snapshot as Snapshot
    from scenekit._tools.snapshot import snapshot as snapshot
    from scenekit.transitions._base import PhasedTransition as PhasedTransition
    from scenekit.transitions._base import Transition as Transition
    from scenekit.transitions._context import TransitionContext as TransitionContext
else:
    _HOMES = {
        "AppAudio": "_audio.audio",
        "AppRegistration": "_base.registration",
        "AppScene": "_app.scene",
        "AppState": "_app.states",
        "AssetCache": "_assets.scope",
        "AssetError": "_assets.files",
        "AssetFile": "_assets.files",
        "AssetInfo": "_assets.cache",
        "AssetLoader": "_assets.loaders",
        "AssetScope": "_assets.scope",
        "Audio": "_audio.audio",
        "DiskJob": "_saves.jobs",
        "GameClock": "_time.clock",
        "InputBindings": "_input.rebinding",
        "InputContext": "_input.context",
        "InputEvent": "_input.events",
        "InputRouter": "_input.router",
        "InputView": "_input.context",
        "Inspector": "_tools.inspector",
        "Layer": "_app.layers",
        "LoadStep": "_assets.progress",
        "LoadingScene": "_app.loading",
        "MapObject": "_assets.map_objects",
        "PhasedTransition": "transitions._base",
        "SaveError": "_saves.errors",
        "SaveOperation": "_app.saving",
        "SaveStore": "_saves.store",
        "SceneCoordinator": "_app.coordinator",
        "SceneError": "_base.errors",
        "SceneInfo": "_tools.snapshot",
        "SceneOperation": "_stack.operation",
        "SceneStack": "_app.stack",
        "ScreenLayers": "_app.layers",
        "ShaderError": "_base.errors",
        "Sheet": "_assets.sheets",
        "Slot": "_saves.listing",
        "Slots": "_saves.store",
        "Snapshot": "_tools.snapshot",
        "SoundInfo": "_audio.audio",
        "StackEvent": "_stack.change",
        "TileMap": "_assets.tilemap",
        "Timer": "_time.clock",
        "Transition": "transitions._base",
        "TransitionContext": "transitions._context",
        "Voice": "_audio.audio",
        "Volumes": "_audio.volumes",
        "action": "_app.actions",
        "run": "_run",
        "snapshot": "_tools.snapshot",
        "transition_to": "_app.stack",
    }
    __all__ = [*_HOMES, "easing", "filters"]

    def __getattr__(name):
        if name in _HOMES:
            globals()[name] = getattr(importlib.import_module(f"scenekit.{_HOMES[name]}"), name)
            return globals()[name]
        if name in ("easing", "filters", "testing", "transitions", "ui"):
            return importlib.import_module(f"scenekit.{name}")
        raise AttributeError(f"module 'scenekit' has no attribute {name!r}")

    def __dir__():
        return __all__
