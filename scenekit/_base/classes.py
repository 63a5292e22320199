"""Remembering facts about a game's classes."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_caches: list[weakref.WeakKeyDictionary[type, Any]] = []


def for_each_class(make: Callable[[Any], T]) -> Callable[[type], T]:
    """A cache that lets a class go, so that no save can name one that the game has dropped."""
    made: weakref.WeakKeyDictionary[type, T] = weakref.WeakKeyDictionary()
    _caches.append(made)

    def cached(cls: type) -> T:
        try:
            return made[cls]
        except KeyError:
            pass
        return made.setdefault(cls, make(cls))

    return cached


def forget_classes() -> None:
    """For a reload. A fact may lead back to its class, through the globals of a module."""
    for cache in _caches:
        cache.clear()
