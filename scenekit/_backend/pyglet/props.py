"""Sprites for the tiles that a map has placed as objects."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from pyglet.graphics import Batch, Group
from pyglet.image.animation import Animation, AnimationFrame
from pyglet.sprite import Sprite

from scenekit._backend.tiles import ACROSS, DOWN, Prop


def make_sprites(batch: Batch, parent: Group, props: Sequence[Prop]) -> Iterator[Sprite]:
    # A batch keeps their order only among those of one texture.
    runs = itertools.groupby(props, lambda prop: prop.tile.frames[0][0].id)
    for order, (_, run) in enumerate(runs):
        group = Group(order, parent)
        yield from (_make_sprite(batch, group, prop) for prop in run)


def _make_sprite(batch: Batch, group: Group, prop: Prop) -> Sprite:
    frames = []
    for image, seconds in prop.tile.frames:
        image = image.get_transform(flip_x=bool(prop.cell & ACROSS), flip_y=bool(prop.cell & DOWN))
        image.anchor_x = image.anchor_y = 0
        frames.append(AnimationFrame(image, seconds))
    first = frames[0].image
    sprite: Any = Sprite(Animation(frames) if frames[1:] else first, batch=batch, group=group)
    x, y, width, height, rotation = prop.pose
    sprite.update(
        x, y, rotation=rotation, scale_x=width / first.width, scale_y=height / first.height
    )
    sprite.color, sprite.visible = [round(255 * part) for part in prop.tint], prop.is_visible
    return sprite  # type: ignore[no-any-return]
