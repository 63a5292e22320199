"""The standard library's simple values that JSON lacks, each with its tag."""

from __future__ import annotations

import base64
import datetime as dt
import decimal
import pathlib
import uuid
from collections.abc import Callable
from typing import Any, NamedTuple


class Leaf(NamedTuple):
    tag: str
    dump: Callable[[Any], Any]
    load: Callable[[Any], Any]


def _dump_moment(moment: dt.datetime | dt.time) -> object:
    """ISO 8601, followed by the zone's name and the fold if they add anything."""
    text, zone = moment.isoformat(), moment.tzinfo
    if zone is None or isinstance(zone, dt.timezone):
        is_named = zone and zone.tzname(None) != dt.timezone(zone.utcoffset(None)).tzname(None)
        details: dict[str, object] = {"name": moment.tzname()} if is_named else {}
    elif type(zone).__name__ == "ZoneInfo" and (key := getattr(zone, "key", None)):
        details = {"zone": key}
    else:
        raise ValueError("its time zone is no datetime.timezone or ZoneInfo. Use astimezone(UTC)")
    if moment.fold:
        details["fold"] = 1
    return {"iso": text, **details} if details else text


def _moment(tag: str, cls: Any) -> Leaf:
    def load(data: Any) -> Any:
        if type(data) is str:
            return cls.fromisoformat(data)
        moment = cls.fromisoformat(data["iso"]).replace(fold=data.get("fold", 0))
        if "zone" in data:
            import zoneinfo

            return moment.replace(tzinfo=zoneinfo.ZoneInfo(data["zone"]))
        if "name" in data:
            return moment.replace(tzinfo=dt.timezone(moment.utcoffset(), data["name"]))
        return moment

    return Leaf(tag, _dump_moment, load)


def _binary(cls: type) -> Leaf:
    return Leaf(
        f"${cls.__name__}",
        lambda data: base64.b64encode(data).decode(),
        lambda text: cls(base64.b64decode(text, validate=True)),
    )


def _text(tag: str, cls: Callable[[str], Any], dump: Callable[[Any], str] = str) -> Leaf:
    return Leaf(tag, dump, lambda text: cls(str.__str__(text)))


LEAVES: dict[type, Leaf] = {
    float: _text("$float", float),  # Only one that is not finite.
    complex: _text("$complex", complex),
    bytes: _binary(bytes),
    bytearray: _binary(bytearray),
    dt.datetime: _moment("$datetime", dt.datetime),
    dt.time: _moment("$time", dt.time),
    dt.date: _text("$date", dt.date.fromisoformat),
    dt.timedelta: Leaf(
        "$timedelta",
        lambda span: [span.days, span.seconds, span.microseconds],
        lambda parts: dt.timedelta(*parts),
    ),
    uuid.UUID: _text("$uuid", uuid.UUID),
    decimal.Decimal: _text("$decimal", decimal.Decimal),
    # With forward slashes, so that a save can move between systems.
    type(pathlib.Path()): _text("$path", pathlib.Path, pathlib.PurePath.as_posix),
    pathlib.PurePosixPath: _text("$posixpath", pathlib.PurePosixPath),
    pathlib.PureWindowsPath: _text("$windowspath", pathlib.PureWindowsPath),
}


def load_format_1(cls: type, text: str) -> Any:
    """Format 1 has these as bare text."""
    return cls(base64.b85decode(text)) if cls in (bytes, bytearray) else LEAVES[cls].load(text)
