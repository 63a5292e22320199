"""Follows pyglet's sprites and batches, to know which images they can still draw."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from pyglet.graphics import Batch
from pyglet.sprite import Sprite, SpriteGroup

from scenekit._backend.pyglet.batches import can_draw
from scenekit._backend.pyglet.textures import Claim, claim_of
from scenekit._base.patching import patch


class Uses:
    def __init__(self, undo: ExitStack) -> None:
        # By id, since a game's own sprite may be unhashable.
        self._sprites: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._domains: weakref.WeakKeyDictionary[Any, set[Claim]] = weakref.WeakKeyDictionary()
        patch(undo, Sprite, "get_sprite_group", self._note_sprite)
        patch(undo, Batch, "get_domain", self._note_group)

    def _note_sprite(self, get_group: Callable[[Any], Any], sprite: Any) -> Any:
        self._sprites[id(sprite)] = sprite
        return get_group(sprite)

    def _note_group(self, get_domain: Callable[..., Any], *args: Any, **options: Any) -> Any:
        """For what is no sprite, such as a picture within text, or a game's own `TextureGroup`."""
        domain, group = get_domain(*args, **options), args[4] if args[4:] else options["group"]
        claim = (
            None if isinstance(group, SpriteGroup) else claim_of(getattr(group, "texture", None))
        )
        if isinstance(claim, Claim):
            self._domains.setdefault(domain, set()).add(claim)
        return domain

    def images(self) -> Iterator[Any]:
        animations = {}
        for sprite in list(self._sprites.values()):
            if sprite._vertex_list is not None and can_draw(sprite._vertex_list.domain):
                yield sprite._texture
                if sprite._animation is not None:
                    animations[id(sprite._animation)] = sprite._animation
        for animation in animations.values():
            yield from (frame.image for frame in animation.frames)
        for domain, claims in list(self._domains.items()):
            if can_draw(domain) and not domain.is_empty:
                yield from claims
            else:
                del self._domains[domain]
