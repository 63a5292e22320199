"""The effects. Each is a frozen definition that works for any navigation, in any number of apps."""

from scenekit.transitions import presets
from scenekit.transitions._base import PhasedTransition, Transition
from scenekit.transitions._catalogue import (
    BarWipe,
    Chessboard,
    Crossfade,
    Diamond,
    DitherWipe,
    Fade,
    Flash,
    Iris,
    IrisReveal,
    Pixelate,
    Slide,
    Wipe,
)
from scenekit.transitions._context import TransitionContext, TransitionState
from scenekit.transitions._letterbox import Letterbox
from scenekit.transitions._masks import Dissolve, Mask
from scenekit.transitions._shader import ShaderTransition

__all__ = [
    "BarWipe",
    "Chessboard",
    "Crossfade",
    "Diamond",
    "Dissolve",
    "DitherWipe",
    "Fade",
    "Flash",
    "Iris",
    "IrisReveal",
    "Letterbox",
    "Mask",
    "PhasedTransition",
    "Pixelate",
    "ShaderTransition",
    "Slide",
    "Transition",
    "TransitionContext",
    "TransitionState",
    "Wipe",
    "presets",
]
