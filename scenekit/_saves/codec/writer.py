"""A snapshot's copy as JSON text. It refuses whatever the reader could not give back."""

from __future__ import annotations

import collections
import math
import reprlib
from collections.abc import Callable, Container, Iterable
from typing import Any

from scenekit._base.errors import log
from scenekit._base.pacing import give_way
from scenekit._saves.codec import kinds, layout
from scenekit._saves.codec.annotations import Given, Unresolved
from scenekit._saves.codec.errors import MAX_BYTES, MAX_DEPTH, Misfit, TooLarge, Unstorable
from scenekit._saves.codec.leaves import LEAVES
from scenekit._saves.codec.shapes import Fit, Schema, Shape
from scenekit._saves.codec.snapshot import Copy, Refused, Snapshot, Unset

STALE_COPY = (
    "belongs to an open slot, and would come back as a separate copy. "
    "Keep a key in the field, and look the object up in load()"
)

_STRIDE = 4096  # Characters between two looks at the clock and the limit.
_SETS = (set, frozenset)
_warned: set[str] = set()


class Writer:
    """Each `_pack` method gives JSON data. With `tagged`, that data names its own class."""

    is_doubtful = False
    """Whether only reading the text back can show that it is whole."""

    def __init__(self, snapshot: Snapshot, annotation: Any = Any) -> None:
        self.schema = Schema(annotation, snapshot.registered)
        self.root = self.schema.root
        self.seen: dict[int, None] = {}  # The objects with an identity, in order.
        self.left_out: set[int] = set()  # The values of attributes that could not be stored.
        self.snapshot, self._classes = snapshot, snapshot.classes
        self._shared: dict[int, int] = {}
        self._names: dict[type, str] = {}
        self._size = self._next_look = self._depth = 0  # The size is never above the text's.
        self._packers: dict[str, Callable[[Any, Fit, bool], Any]] = {
            "scalar": self._pack_scalar,
            "leaf": self._pack_leaf,
            "items": self._pack_items,
            "mapping": self._pack_mapping,
            "tuple": self._pack_tuple,
            "enum": self._pack_enum,
            "record": self._pack_record,
            "registered": self._pack_registered,
        }

    def write(self, copy: object) -> bytes:
        cls = self.snapshot.class_of(copy)
        if (fit := self.root.fit(cls)) and fit.style == "record" and not fit.is_implied:
            # The file's head names its class, so the data need not.
            self.schema.lead_to(cls)
            free = getattr(cls, "__parameters__", ()) if self.root.is_given else ()
            self.root = self.schema.shape(cls[(Given,) * len(free)] if free else cls)  # type: ignore[index]
        data = self._pack(copy, self.root, False)
        # Only now is it known which objects need a number, and which classes their full name.
        if self._shared or any(self.schema.find(n) is not c for c, n in self._names.items()):
            self._names.clear()
            self.seen, self._size, self._next_look, self.is_doubtful = {}, 0, 0, True
            data = self._pack(copy, self.root, False)
        return layout.text_of(layout.spread(data) if type(data) is dict and data else data)

    def _pack(self, value: Any, shape: Shape, tagged: bool) -> Any:
        cls = type(value)
        if cls is Copy:
            cls = self._classes[value[0]]
        fit = shape.fits.get(cls) or shape.fit(cls)
        if fit is None or fit.style == "foreign":
            return self._pack_relative(value, cls, shape)
        if shape.is_given:
            self.schema.lead_to(cls)
        number = None
        if fit.has_identity:
            if (identity := id(value)) in self.seen:
                return {"$ref": self._shared.setdefault(identity, len(self._shared) + 1)}
            self.seen[identity] = None
            if identity in self._shared:
                number, tagged = self._shared[identity], True  # Its other uses may be elsewhere.
        if self._size >= self._next_look:
            self._look_around()
        if (depth := self._depth) > MAX_DEPTH + 1:
            raise Misfit(
                f"is nested more than {MAX_DEPTH} deep. "
                "Let objects in a long chain refer to each other by a key"
            )
        self._depth = depth + 1
        data = (self._pack_all if cls is list else self._packers[fit.style])(value, fit, tagged)
        self._depth = depth
        return data if number is None else {"$id": number, "$value": data}

    def _look_around(self) -> None:
        if self._size > MAX_BYTES:
            raise TooLarge
        self._next_look = self._size + _STRIDE
        give_way()

    def _pack_relative(self, value: Any, cls: type, shape: Shape) -> Any:
        """For a value that its annotation does not allow. One that equals such a value will do."""
        if cls is Refused:
            raise (Unstorable if value[2] else Misfit)(value[1])
        if cls is Unset:
            raise Unstorable("has no value. Give it one, or make it init=False")
        if shape.fit_of_equal(value, cls):
            self.is_doubtful = True
            return {"$as": self._pack(value, self.schema.anything, True)}
        found = f"a {cls.__name__}" if type(value) is Copy else reprlib.repr(value)
        raise Misfit(f"is {found}, but is annotated {shape}. Change the value or the annotation")

    def _name(self, cls: type) -> str:
        """The name under which the reader will find `cls`."""
        if cls not in self._names:
            name, short = kinds.name_of(cls), cls.__name__
            if (found := self.schema.namesakes(short).get(name)) is None:
                fix = f"Name {short} in the annotation of a field, or store plain data"
                if any(each.__name__ == short for each in Unresolved.__subclasses__()):
                    fix = "Define or import it at the top of the module that names it"
                raise Misfit(f"is a {short}, which no annotation leads to. {fix}")
            if found is not cls:
                raise Misfit(f"is one of two classes that are called {name}. Rename one")
            self._names[cls] = short if len(self.schema.namesakes(short)) == 1 else name
        return self._names[cls]

    # One method for each style of class.

    def _pack_scalar(self, value: Any, fit: Fit, tagged: bool) -> Any:
        fit.check_choice(value)
        if fit.cls is float and not math.isfinite(value):
            return {"$float": str(value)}
        self._size += len(value) if fit.cls is str else 0
        return value

    def _pack_leaf(self, value: Any, fit: Fit, tagged: bool) -> Any:
        leaf = LEAVES[fit.cls]
        content = value[1] if type(value) is Copy else leaf.dump(value)
        self._size += len(leaf.tag) + len(content)
        return {leaf.tag: content}

    def _pack_enum(self, copy: Copy, fit: Fit, tagged: bool) -> Any:
        fit.check_choice(name := copy[1])
        self._size += len(name)
        if fit.is_implied and not tagged:
            return name
        return {"$type": self._name(fit.cls), "$value": name}

    def _pack_registered(self, copy: Copy, fit: Fit, tagged: bool) -> Any:
        self.is_doubtful = True
        dumped = self._pack(copy[1], self.schema.anything, True)
        return {"$type": self._name(fit.cls), "$value": dumped}

    def _pack_tuple(self, copy: Copy, fit: Fit, tagged: bool) -> Any:
        items = self._pack_all(copy[1], fit, tagged)
        if fit.is_implied and not tagged:
            return items
        if tag := kinds.TAGS.get(fit.cls):
            return {tag: items}
        return {"$type": self._name(fit.cls), "$value": items}

    def _pack_items(self, value: Any, fit: Fit, tagged: bool) -> Any:
        cls = fit.cls
        if cls is collections.deque:
            limit = {} if value[2] is None else {"$maxlen": value[2]}
            return {"$deque": self._pack_all(value[1], fit, tagged), **limit}
        tagged = tagged or not fit.is_implied
        items = self._pack_all(value, fit, tagged)
        return {kinds.TAGS[cls]: items} if tagged else items

    def _pack_all(self, items: Any, fit: Fit, tagged: bool) -> Any:
        start, shape = self._size, fit.parts[0] if fit.length is None else None
        self._size = start + 2 * len(items)
        if shape is None or not self._are_bare(items, shape.bare):
            items = self._pack_each(items, fit.shapes_for(len(items)), tagged)
        if fit.cls is not list:
            # In order, so that an unchanged set makes an unchanged file.
            items = sorted(items, key=layout.text_of) if fit.cls in _SETS else list(items)
        return items if self._size - start <= layout.LINE else self._spread(items)

    def _are_bare(self, items: Any, bare: frozenset[type]) -> bool:
        """Most lists hold only numbers and text, and can go into the file as they are."""
        size = 0
        for item in items:
            if (cls := type(item)) not in bare or (cls is float and item - item):  # Not finite.
                return False
            if cls is str:
                size += len(item)
        self._size += size
        return True

    def _pack_each(self, items: Any, shapes: Iterable[Shape], tagged: bool) -> list[Any]:
        packed = []
        try:
            for item, shape in zip(items, shapes):  # noqa: B905  A keyword makes it twice as slow.
                is_bare = (cls := type(item)) in shape.bare and cls is not str
                if not is_bare or (cls is float and item - item):
                    item = self._pack(item, shape, tagged)
                packed.append(item)
        except Misfit as misfit:
            raise misfit.under(len(packed)) from None
        return packed

    def _spread(self, data: Any) -> Any:
        self._look_around()
        return layout.spread(data)

    def _pack_mapping(self, value: Any, fit: Fit, tagged: bool) -> Any:
        entries = value if fit.cls is dict else value[1]
        start, (key_shape, item_shape), packed = self._size, fit.parts, []
        as_text = self._keys_as_text(entries, key_shape, tagged)
        for key, item in entries.items():
            try:
                # A key that is not text must say what it is, or its plain form could be no key.
                name = self._pack(key, key_shape, not as_text)
                packed.append((name, self._pack(item, fit.fields.get(key, item_shape), tagged)))
            except Misfit as misfit:
                is_copy = type(key) is Copy
                raise misfit.under(key[1] if is_copy and len(key) > 1 else key) from None
            self._size += 4
        data: Any = {str(name): item for name, item in packed} if as_text else packed
        if self._size - start > layout.LINE:
            data = self._spread(data)
        if fit.cls is collections.defaultdict:
            return {"$defaultdict": data, **self._pack_factory(value[2])}
        return data if as_text and fit.cls is dict else {kinds.TAGS[fit.cls]: data}

    def _keys_as_text(self, entries: dict[Any, Any], shape: Shape, tagged: bool) -> bool:
        classes = set(map(self.snapshot.class_of, entries))
        if classes <= {str}:
            return not any(key.startswith("$") for key in entries)
        fit = shape.fit(classes.pop())
        if tagged or classes or fit is None or not fit.is_implied:
            return False
        if fit.style == "enum":
            return not any(key[1].startswith("$") for key in entries)
        return fit.cls is int

    def _pack_factory(self, default: Any) -> dict[str, Any]:
        if default is None:
            return {}
        if type(default) is tuple:
            return {"$default": self._pack(default[0], self.schema.anything, True)}
        cls = self._classes[default[1]]
        return {"$factory": cls.__name__ if cls in kinds.FACTORIES.values() else self._name(cls)}

    def _pack_record(self, copy: Copy, fit: Fit, tagged: bool) -> Any:
        start, record = self._size, fit.record
        if record.lacks:
            raise Misfit(
                f"is a {fit.cls.__name__}, whose constructor takes {record.lacks!r}, which is no "
                "field. Make it a field of an attrs class or a dataclass"
            )
        if record.has_code:
            self.is_doubtful = True
        data = {} if fit.is_implied and not tagged else {"$type": self._name(fit.cls)}
        size, index = 7 * len(fit.parts), 0
        for name, shape in fit.fields.items():
            value = copy[index := index + 1]
            if (cls := type(value)) not in shape.bare or (cls is float and value - value):
                mark = len(self.seen), self._depth
                try:
                    value = self._pack(value, shape, False)
                except Misfit as misfit:
                    field, is_unset = record.fields[name], self.snapshot.class_of(value) is Unset
                    if not field.is_optional and (field.parameter or not is_unset):
                        raise misfit.within(f".{name}") from None
                    self._leave_out(value, *mark)
                    continue
            elif cls is str:
                size += len(value)
            data[name] = value
        self._size += size
        if len(copy) > index + 1 and (attributes := self._pack_attributes(copy[-1], fit.cls)):
            data["$attributes"] = attributes
        return data if self._size - start <= layout.LINE else self._spread(data)

    def _pack_attributes(self, attributes: dict[str, Any], owner: type) -> Any:
        data = {}
        for name, value in attributes.items():
            mark = len(self.seen), self._depth
            try:
                data[name] = self._pack(value, self.schema.anything, True)
            except Unstorable as unstorable:
                self._leave_out(value, *mark)
                _warn_once(f"{owner.__name__}.{name}", unstorable)
            except Misfit as misfit:
                raise misfit.within(f".{name}") from None
        return data

    def _leave_out(self, value: object, count: int, depth: int) -> None:
        """What was met in a part that is left out has not been written after all."""
        self.left_out.add(id(value))
        self._depth = depth
        while len(self.seen) > count:
            self.seen.popitem()


class SummaryWriter(Writer):
    """`slots` is given no type, so each of the game's classes is reduced to plain data."""

    def _pack_enum(self, copy: Copy, fit: Fit, tagged: bool) -> Any:
        return self._pack(copy[2], self.schema.anything, True)

    def _pack_tuple(self, copy: Copy, fit: Fit, tagged: bool) -> Any:
        if fit.cls in kinds.TAGS:
            return super()._pack_tuple(copy, fit, True)
        return self._pack(tuple(copy[1]), self.schema.anything, True)

    def _pack_record(self, copy: Copy, fit: Fit, tagged: bool) -> Any:
        pairs = zip(fit.fields, copy[1:], strict=False)
        fields = {name: x for name, x in pairs if self.snapshot.class_of(x) is not Unset}
        as_dict = self.schema.anything.fit(dict)
        assert as_dict is not None
        return self._pack_mapping(fields, as_dict, True)


class PlaceWriter(Writer):
    """`live` are the objects of an open slot's value. A scene's copy of one would go stale."""

    def __init__(self, snapshot: Snapshot, live: Container[int]) -> None:
        super().__init__(snapshot, kinds.PLACE)
        self._live = live

    def _pack(self, value: Any, shape: Shape, tagged: bool) -> Any:
        if id(value) in self._live:
            fit = shape.fit(self.snapshot.class_of(value))
            if not (fit and fit.record.is_frozen):
                raise Misfit(STALE_COPY)
        return super()._pack(value, shape, tagged)


def _warn_once(attribute: str, why: Unstorable) -> None:
    if attribute not in _warned:
        _warned.add(attribute)
        log.warning(
            "%s is left out of saves: %s%s. If that is right, start its name with an underscore.",
            *(attribute, attribute, why),
        )
