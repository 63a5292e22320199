"""A stricter `==`, written without the codec."""

import collections
import dataclasses
import enum

import attrs


def describe(value, seen=None):
    """Two values with one description have the same classes, contents, order and sharing."""
    seen, cls = {} if seen is None else seen, type(value)
    is_record = attrs.has(cls) or dataclasses.is_dataclass(cls)
    if isinstance(value, enum.Enum):
        return cls, value.value
    if is_record or isinstance(value, list | dict | set | bytearray | collections.deque):
        if id(value) in seen:
            return "the same as", seen[id(value)][0]
        seen[id(value)] = len(seen), value
    if is_record:
        fields = attrs.fields(cls) if attrs.has(cls) else dataclasses.fields(cls)
        names = {field.name for field in fields} | set(getattr(value, "__dict__", ()))
        return cls, [(name, describe(getattr(value, name), seen)) for name in sorted(names)]
    if isinstance(value, set | frozenset):
        return cls, sorted((describe(item) for item in value), key=repr)
    if isinstance(value, dict):
        factory = getattr(value, "default_factory", None)
        default = factory if isinstance(factory, type | None) else describe(factory())
        return cls, default, [describe(pair, seen) for pair in value.items()]
    if isinstance(value, list | tuple | collections.deque):
        return cls, getattr(value, "maxlen", None), [describe(item, seen) for item in value]
    return cls, repr(value)
