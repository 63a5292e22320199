"""Freeing what was drawn into a pyglet batch, without knowing who drew it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyglet.graphics import Batch, Group
from pyglet.graphics.vertexbuffer import AttributeBufferObject


class _GuestAttributes(dict[str, Any]):
    # A batch shares buffers between vertex lists whose attributes print alike.
    def __str__(self) -> str:
        return "guest" + super().__repr__()


class GuestBatch(Batch):
    """A second handle on a batch. What is drawn through it can be evicted, and the rest stays.

    Both handles share one tree of groups, so drawing order is that of a single batch.
    """

    __slots__ = ("_scenekit_clock", "host")

    def __init__(self, host: Batch) -> None:
        self.__dict__ = host.__dict__
        self.host = host

    def get_domain(
        self, indexed: bool, instanced: bool, mode: int, group: Group, attributes: dict[str, Any]
    ) -> Any:
        return self.host.get_domain(indexed, instanced, mode, group, _GuestAttributes(attributes))

    def draw(self) -> None:
        self.host.draw()

    def evict(self) -> None:
        empty(self.host, lambda formats: formats.startswith("guest"))


def empty(batch: Batch, chosen: Callable[[str], bool] = lambda formats: True) -> None:
    """Free a batch's GL buffers now. pyglet would leave them to the cyclic collector, or longer."""
    for domains in batch.group_map.values():
        for key in [key for key in domains if chosen(key[3])]:
            domain: Any = domains.pop(key)
            buffers = [buffer for buffer, _ in domain.buffer_attributes]
            buffers += [domain.index_buffer] if key[0] else []
            # The context deletes these as soon as it is current, and VAOs belong to one context.
            for owner in (*buffers, domain.vao):
                owner.__del__()
    # This cache is global and unbounded, and would keep every buffer's memory.
    AttributeBufferObject.get_region.cache_clear()
    _rebuild_groups(batch)


def can_draw(domain: Any) -> bool:
    """Whether `empty` has spared it."""
    return domain.vao._id is not None


def _rebuild_groups(batch: Batch) -> None:
    """Drop the groups that draw nothing, since they hold textures.

    pyglet's own way looks each one up by a hash that changes when its texture is deleted.
    """
    groups = list(batch.group_map.items())
    for collection in (batch.group_map, batch.group_children, batch.top_groups, batch._draw_list):
        collection.clear()
    for group, _ in groups:
        group._assigned_batches.discard(batch)
    for group, domains in groups:
        if not all(domain.is_empty for domain in domains.values()):
            if group not in batch.group_map:
                batch._add_group(group)
            batch.group_map[group].update(domains)
