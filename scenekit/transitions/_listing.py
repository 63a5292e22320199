"""The built-in effects by name, for the tools that offer a choice of them."""

from __future__ import annotations

from scenekit import transitions
from scenekit.transitions._effect import Effect


def effect_classes() -> dict[str, type[Effect]]:
    public = {name: getattr(transitions, name) for name in transitions.__all__}
    return {
        name: cls
        for name, cls in public.items()
        if isinstance(cls, type) and issubclass(cls, Effect)
    }
