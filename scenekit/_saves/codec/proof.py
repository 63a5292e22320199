"""Where the game's own code has a say in reading, the only proof of a write is to read it back."""

from __future__ import annotations

from typing import Any

from scenekit._base.pacing import give_way
from scenekit._saves.codec import kinds
from scenekit._saves.codec.errors import Misfit
from scenekit._saves.codec.layout import parse
from scenekit._saves.codec.plain import Plain
from scenekit._saves.codec.reader import Reader
from scenekit._saves.codec.snapshot import ClassOf, Copy, Snapshot
from scenekit._saves.codec.untagged import Origin
from scenekit._saves.codec.writer import Writer


def prove(writer: Writer, copy: object, text: bytes) -> None:
    """`text` is what `writer` has made of `copy`."""
    plain = Plain(parse(text), is_final=True)
    value = Reader(writer.schema, plain.shared, Origin.FILE).read(plain.data, shape=writer.root)
    after = Snapshot([value], writer.snapshot.registered)
    _Comparison(writer, after).compare(copy, after.copies()[0])


class _Comparison:
    def __init__(self, writer: Writer, after: Snapshot) -> None:
        self._before, self._after, self._left_out = writer.snapshot, after, writer.left_out
        self._compared: set[tuple[int, int]] = set()

    def compare(self, old: Any, new: Any) -> None:
        cls = self._before.class_of(old)
        if id(old) in self._left_out or cls is ClassOf:  # A class is stored by its name.
            return
        if cls is not self._after.class_of(new) or (
            type(old) in _NESTED and type(old) is not Copy and len(old) != len(new)
        ):
            raise _changed()
        if type(old) not in _NESTED:
            if old != new and old == old:
                raise _changed()
        elif (id(old), id(new)) not in self._compared and cls not in (set, frozenset):
            self._compared.add((id(old), id(new)))
            give_way()
            for step, one, other in self._pairs(old, new, cls):
                try:
                    self.compare(one, other)
                except Misfit as misfit:
                    misfit.within(step) if type(step) is str else misfit.under(step[0])
                    raise

    def _pairs(self, old: Any, new: Any, cls: type) -> Any:
        if type(old) is dict:
            for one, other in zip(old.items(), new.items(), strict=True):
                yield one[:1], one[0], other[0]
                yield one[:1], one[1], other[1]
        elif type(old) is not Copy:
            yield from (((n,), *pair) for n, pair in enumerate(zip(old, new, strict=True)))
        elif kinds.style_of(cls, self._before.registered) == "record":
            fields = kinds.record_of(cls).fields
            yield from zip((f".{name}" for name in fields), old[1:], new[1:], strict=False)
            if len(old) == len(new) > len(fields) + 1:
                yield from ((f".{n}", old[-1][n], new[-1][n]) for n in old[-1] if n in new[-1])
        else:
            yield from (("", *pair) for pair in zip(old[1:], new[1:], strict=True))


_NESTED = (Copy, list, tuple, dict, set, frozenset)


def _changed() -> Misfit:
    return Misfit(
        "would come back changed. A constructor, or __post_init__, must not alter the objects that "
        "it is given, and a registered load must undo its dump"
    )
