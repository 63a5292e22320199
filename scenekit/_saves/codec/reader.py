"""Plain data as the classes that a type leads to."""

from __future__ import annotations

import collections
import contextlib
import copy
import reprlib
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any

from scenekit._base.pacing import give_way
from scenekit._saves.codec import kinds, untagged
from scenekit._saves.codec.errors import Misfit
from scenekit._saves.codec.plain import AsItWas, Copies, Instances, Object, TypeKey
from scenekit._saves.codec.shapes import Fit, Schema, Shape
from scenekit._saves.codec.untagged import Origin

_USUAL = {"record": dict, "items": list, "tuple": list}


class Reader:
    """Each `_make` method takes plain data that is already known to stand for its `fit`."""

    def __init__(self, schema: Schema, shared: Container[int], origin: Origin) -> None:
        self._schema, self._shared, self._origin = schema, shared, origin
        self._made: dict[int, Any] = {}  # The shared objects, by the identity of their plain form.
        self._count = 0
        self._stored: list[tuple[object, dict[str, Any]]] = []  # Each record, with its values.
        self._has_run_code = False
        self._checked: set[tuple[int, Fit]] = set()
        self._makers: dict[str, Callable[[Any, Fit], Any]] = {
            "scalar": self._make_scalar,
            "leaf": self._make_leaf,
            "items": self._make_items,
            "mapping": self._make_mapping,
            "tuple": self._make_tuple,
            "enum": self._make_enum,
            "record": self._make_record,
            "registered": self._make_registered,
        }

    def read(self, plain: Any, lineage: Sequence[str] = (), shape: Shape | None = None) -> Any:
        """`lineage` names the class that was written, and then those that it derives from."""
        value = self._read_root(plain, lineage, shape or self._schema.root)
        if self._has_run_code:  # A constructor may have set the fields of the objects inside it.
            for made, values in self._stored:
                _assign(made, values)
        return value

    def _read_root(self, plain: Any, lineage: Sequence[str], shape: Shape) -> Any:
        if lineage and type(plain) is dict and "$type" not in plain and not shape.fit(dict):
            found = [self._schema.find(name, shape) for name in lineage]
            if found[0] and (fit := shape.fit(found[0])):
                return self._make(plain, fit)
            if any(base and shape.fit(base) for base in found[1:]):
                raise _unknown(lineage[0], shape)
        return self._read(plain, shape)

    def _read(self, plain: Any, shape: Shape) -> Any:
        cls = type(plain)
        if cls in shape.bare:
            return plain
        self._count += 1
        if not self._count % 64:
            give_way()
        fit = shape.sole_fit
        if fit and cls is _USUAL.get(fit.style) and (cls is list or "$type" not in plain):
            return self._make(plain, fit)
        if cls is AsItWas:
            return self._read_as_it_was(plain.plain, shape)
        if (cls is dict or cls is Object) and (name := _class_name(plain, shape)) is not None:
            return self._read_named(plain, name, shape)
        fit = untagged.fit_for(plain, shape, self._origin)
        if fit is None:
            raise _wrong(plain, shape)
        if fit.cls is cls and fit.style in ("record", "enum", "registered", "foreign"):
            return plain  # A migration has made it.
        return self._make(plain, fit)

    def _read_named(self, plain: Any, name: object, shape: Shape) -> Any:
        if (cls := self._schema.find(str(name), shape)) is None:
            raise _unknown(name, shape)
        if (fit := shape.fit(cls)) is None:
            raise Misfit(f"is a {cls.__name__}, where {shape} is expected. {untagged.MEND}")
        if fit.style != "record" and "$value" not in plain:
            raise Misfit(f"is a {cls.__name__} with no $value. {untagged.MEND}")
        return self._make(plain["$value"] if fit.style in ("enum", "tuple") else plain, fit)

    def _read_as_it_was(self, plain: Any, shape: Shape) -> Any:
        value = self._read(plain, self._schema.anything)
        if not shape.fit(type(value)):
            if not shape.relative_of(type(value)):
                raise _wrong(value, shape)
            # What it holds must suit the annotation too.
            Reader(self._schema, (), Origin.MIGRATION).read(value, shape=shape)
        return value

    def _make(self, plain: Any, fit: Fit) -> Any:
        identity = id(plain)
        if identity not in self._shared:
            return self._makers[fit.style](plain, fit)
        if identity not in self._made:
            self._checked.add((identity, fit))
            return self._made.setdefault(identity, self._makers[fit.style](plain, fit))
        made = self._made[identity]
        if type(made) is not fit.cls:
            raise Misfit(f"is a {type(made).__name__} that another field has too. {untagged.MEND}")
        if (identity, fit) not in self._checked and fit.style != "registered":
            self._checked.add((identity, fit))
            self._check_again(plain, fit)
        return made

    def _check_again(self, plain: Any, fit: Fit) -> None:
        """A shared object must suit the annotation of each place where it is used."""
        if fit.style == "record":
            self._read_fields(plain, fit)
        else:
            self._makers[fit.style](plain, fit)

    def _note(self, plain: object, made: Any) -> Any:
        """Called while `made` is still empty, as it may contain itself."""
        if id(plain) in self._shared:
            self._made.setdefault(id(plain), made)
        return made

    # One method for each style of class.

    def _make_scalar(self, plain: Any, fit: Fit) -> Any:
        fit.check_choice(plain)
        return plain if type(plain) is fit.cls else fit.cls(plain)

    def _make_leaf(self, plain: Any, fit: Fit) -> Any:
        return plain if type(plain) is fit.cls else untagged.as_leaf(plain, fit.cls)

    def _make_enum(self, plain: Any, fit: Fit) -> Any:
        member = untagged.as_member(plain, fit.cls, self._origin)
        fit.check_choice(member.name)
        return member

    def _make_registered(self, plain: Any, fit: Fit) -> Any:
        converter = kinds.converter_for(fit.cls, self._schema.registered)
        assert converter is not None
        dumped = self._read(plain["$value"], self._schema.anything)
        with _blamed(f"the load function that is registered for {fit.cls.__name__}"):
            made = converter.load(dumped)
        if not isinstance(made, fit.cls):
            raise Misfit(f"is a {fit.cls.__name__}, but load gave {reprlib.repr(made)}")
        return made

    def _make_tuple(self, plain: Any, fit: Fit) -> Any:
        cls: Any = fit.cls
        if not isinstance(plain, list | tuple):
            raise Misfit(f"is {reprlib.repr(plain)}, where a list is expected. {untagged.MEND}")
        # A vector's defaults are no reason to take a Vec2 for a Vec3.
        defaults = {} if cls in kinds.TAGS else cls._field_defaults
        added = [defaults[name] for name in cls._fields[len(plain) :] if name in defaults]
        shapes = fit.shapes_for(len(plain) + len(added))
        return cls._make(self._read_all(plain, shapes, []) + added)

    def _make_items(self, plain: Any, fit: Fit) -> Any:
        cls: Any = fit.cls
        shapes = fit.shapes_for(len(plain))
        if cls is list:
            return self._read_all(plain, shapes, self._note(plain, []))
        if cls is collections.deque:
            deque = self._note(plain, cls(maxlen=getattr(plain, "maxlen", None)))
            return self._read_all(plain, shapes, deque)
        if cls is tuple:
            return tuple(self._read_all(plain, shapes, []))
        made = self._note(plain, set()) if cls is set else set()
        items = self._read_all(plain, shapes, [])
        with _blamed("making the set"):
            made.update(items)
        if len(made) < len(items) and self._origin is Origin.FILE:
            raise Misfit(f"has an item twice, where a set is expected. {untagged.MEND}")
        return made if cls is set else frozenset(made)

    def _read_all(self, plain: Any, shapes: Any, made: Any) -> Any:
        try:
            for item, shape in zip(plain, shapes):  # noqa: B905  A keyword is twice as slow.
                made.append(item if type(item) in shape.bare else self._read(item, shape))
        except Misfit as misfit:
            raise misfit.under(len(made)) from misfit.__cause__
        return made

    def _make_mapping(self, plain: Any, fit: Fit) -> Any:
        made, (key_shape, item_shape) = self._note(plain, fit.cls()), fit.parts
        for key, item in plain.items():
            try:
                shape = fit.fields.get(key, item_shape)
                real = self._read(untagged.as_key(key, key_shape, self._origin), key_shape)
                value = self._read(item, shape)
                try:
                    made[real] = value
                except Exception as error:
                    raise Misfit(f"cannot be a key ({error})") from error
            except Misfit as misfit:
                raise misfit.under(key) from misfit.__cause__
        if fit.cls is collections.defaultdict:
            made.default_factory = self._make_factory(plain, item_shape)
        return made

    def _make_factory(self, plain: Any, item_shape: Shape) -> Any:
        factory = getattr(plain, "default_factory", item_shape.only)  # Format 1 has none.
        if isinstance(factory, Copies):
            return Copies(self._read(factory.sample, self._schema.anything))
        if isinstance(factory, Instances):
            cls = self._schema.find(factory.name, item_shape) or item_shape.only  # If renamed.
            if cls is None or kinds.style_of(cls, {}) != "record":
                raise _unknown(factory.name, item_shape)
            return cls
        return None if factory is object else factory

    def _make_record(self, plain: Any, fit: Fit) -> Any:
        cls: Any = fit.cls
        made, record = object.__new__(cls), fit.record
        if id(plain) in self._shared:  # The objects inside it may hash it, or look at it.
            simple = (n for n, shape in fit.fields.items() if type(plain.get(n, ...)) in shape.bare)
            _assign(self._note(plain, made), {name: plain[name] for name in simple})
        values, attributes = self._read_fields(plain, fit)
        passed = values
        if not record.takes_its_fields:
            passed = {p: x for name, x in values.items() if (p := record.fields[name].parameter)}
        if record.is_scene and record.has_code:  # No write has shown that it leaves them alone.
            passed = {p: copy.copy(x) if type(x) in kinds.MUTABLE else x for p, x in passed.items()}
        try:
            cls.__init__(made, **passed)
        except Exception as error:
            raise Misfit(f"cannot be made: {cls.__name__}() raised {error!r}") from error
        # Format 1 relies on the constructor's converters. Other values have been through it once.
        if self._origin is not Origin.FORMAT_1:
            values |= attributes
            self._stored.append((made, values))
            self._has_run_code |= record.has_code
            if record.has_code or attributes or not record.takes_its_fields:
                _assign(made, values)
        elif not record.takes_its_fields:
            _assign(made, {n: x for n, x in values.items() if not record.fields[n].parameter})
        return made

    def _read_fields(self, plain: Any, fit: Fit) -> tuple[dict[str, Any], dict[str, Any]]:
        """The fields, and any other attributes."""
        attributes: dict[str, Any] = {}
        if plain.keys() != fit.fields.keys():
            plain, attributes = self._sort_out(plain, fit)
        values, others = {}, {}
        try:
            for name, item in plain.items():
                shape = fit.fields[name]
                values[name] = item if type(item) in shape.bare else self._read(item, shape)
            for name, item in attributes.items():
                others[name] = self._read(item, self._schema.anything)
        except Misfit as misfit:
            raise misfit.within(f".{name}") from misfit.__cause__
        return values, others

    def _sort_out(self, plain: Any, fit: Fit) -> tuple[dict[str, Any], dict[str, Any]]:
        """For data that has more, or less, than the class has fields."""
        cls: Any = fit.cls
        record, others = fit.record, plain.get("$attributes")
        others = others if type(others) is dict else {}
        stored = {name: x for name, x in (others | plain).items() if name in fit.fields}
        new = [field for name, field in record.fields.items() if name not in stored]
        # Format 1 has no field that the constructor lacks.
        is_old = self._origin is Origin.FORMAT_1
        new = [field for field in new if field.parameter or not (is_old or field.is_optional)]
        gone = [name for name in plain if name not in stored and name not in _NOT_FIELDS]
        if new and gone:
            raise Misfit(
                f"has {_listed(gone)}, which {cls.__name__} lacks, and lacks "
                f"{_listed([field.name for field in new])}. That looks like a rename. Raise the "
                "save version, and add a migration that renames or removes the old field"
            )
        for field in new:
            if field.is_required:
                problem = "is missing. Give the field a default, or add a migration"
                raise Misfit(problem).within(f".{field.name}")
        if record.is_scene:
            return stored, {}
        free = (name for name in others if isinstance(name, str) and name not in fit.fields)
        return stored, {name: others[name] for name in free if kinds.is_attribute(cls, name)}


_NOT_FIELDS = ("$type", "$attributes")


def _assign(made: object, values: dict[str, Any]) -> None:
    for name, value in values.items():
        object.__setattr__(made, name, value)  # It may be frozen, or have validators.


def _class_name(plain: dict[Any, Any], shape: Shape) -> object:
    """A migration's own `"$type"` counts wherever the game's dicts cannot be."""
    if "$type" in plain and (not shape.fit(dict) or TypeKey in map(type, plain)):
        return str(plain["$type"])
    return None


def _listed(names: Sequence[object]) -> str:
    return ", ".join(map(reprlib.repr, names[:20]))


def _wrong(plain: object, shape: Shape) -> Misfit:
    return Misfit(f"is {reprlib.repr(plain)}, where {shape} is expected. {untagged.MEND}")


def _unknown(name: object, shape: Shape) -> Misfit:
    fix = "Pass the value's type" if shape.only is object else "Import its module first"
    return Misfit(
        f"is a {name!s:.200}, and no one class of that name is known here. {fix}, or if it was "
        "renamed or removed, add a migration"
    )


@contextlib.contextmanager
def _blamed(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise Misfit(f"cannot be made: {what} raised {error!r}") from error
