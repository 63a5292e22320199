"""The public names."""

import scenekit.easing as easing
from scenekit._app.actions import action
from scenekit._app.coordinator import SceneCoordinator, transition_to
from scenekit._app.layers import ScreenLayers
from scenekit._app.loading import LoadingScene
from scenekit._app.scene import AppScene
from scenekit._app.states import AppState
from scenekit._assets.cache import AssetCache
from scenekit._assets.files import AssetError
from scenekit._assets.loaders import AssetLoader
from scenekit._assets.scope import AssetScope
from scenekit._errors import SceneError, ShaderError
from scenekit._input.context import InputContext
from scenekit._input.events import InputEvent
from scenekit._input.router import InputRouter
from scenekit._registration import AppRegistration
from scenekit._run import run
from scenekit._saves.slot import SaveError
from scenekit._saves.store import SaveStore, Slot
from scenekit._stack.host import StackEvent
from scenekit._stack.operation import SceneOperation
from scenekit._stack.stack import SceneStack
from scenekit._time.clock import GameClock, Timer
from scenekit._tools.inspector import Inspector
from scenekit._tools.snapshot import snapshot
from scenekit._transition.base import PhasedTransition, Transition
from scenekit._transition.context import TransitionContext

__all__ = [
    "AppRegistration",
    "AppScene",
    "AppState",
    "AssetCache",
    "AssetError",
    "AssetLoader",
    "AssetScope",
    "GameClock",
    "InputContext",
    "InputEvent",
    "InputRouter",
    "Inspector",
    "LoadingScene",
    "PhasedTransition",
    "SaveError",
    "SaveStore",
    "SceneCoordinator",
    "SceneError",
    "SceneOperation",
    "SceneStack",
    "ScreenLayers",
    "ShaderError",
    "Slot",
    "StackEvent",
    "Timer",
    "Transition",
    "TransitionContext",
    "action",
    "easing",
    "run",
    "snapshot",
    "transition_to",
]
