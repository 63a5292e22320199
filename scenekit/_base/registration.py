"""Handles for things that can be taken back."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class AppRegistration:
    """Undoes one `register_*` or `add_observer` call. Also a context manager."""

    __slots__ = ("_undo",)

    def __init__(self, undo: Callable[[], object]) -> None:
        self._undo: Callable[[], object] | None = undo

    def dispose(self) -> None:
        """Undo the registration. A second call does nothing."""
        undo, self._undo = self._undo, None
        if undo is not None:
            undo()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.dispose()


class Registry(Generic[T]):
    """An ordered collection that may change while it is iterated."""

    __slots__ = ("_items",)

    def __init__(self) -> None:
        self._items: dict[object, T] = {}

    def add(self, item: T) -> AppRegistration:
        key = object()
        self._items[key] = item
        return AppRegistration(lambda: self._items.pop(key, None))

    def __iter__(self) -> Iterator[T]:
        items = self._items
        return (item for key, item in list(items.items()) if key in items)

    def __len__(self) -> int:
        return len(self._items)


def check_plain(role: str, fn: object, instead: str) -> None:
    """Refuse a callback whose call would do nothing, because nobody awaits it."""
    if not callable(fn):
        raise TypeError(f"{role} must be a function, not {fn!r}. Pass it without calling it.")
    if inspect.iscoroutinefunction(fn):
        name = getattr(fn, "__qualname__", fn)
        raise TypeError(f"{role} cannot wait, but {name} is async. {instead}")
