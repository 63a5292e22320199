"""A game's GLSL, made ready to go between a header and a `main` of ours."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any

from scenekit._base.errors import ShaderError, nearest
from scenekit._base.text import decode
from scenekit._shaders.files import Later, read
from scenekit._shaders.parameters import parameters, without_comments

MAX_BYTES = 1 << 20

# Strict drivers have no `texture2D`. It goes through a helper, since a file may define `texture`.
_BEFORE = """
vec4 sk_texture2D(sampler2D sk_image, vec2 sk_at) { return texture(sk_image, sk_at); }
#define texture2D sk_texture2D
"""


def read_source(path: str | os.PathLike[str]) -> str | Later[str]:
    def decode_source(data: bytes) -> str:
        if len(data) > MAX_BYTES:
            raise ShaderError(f"{path} is over the limit of 1 MB for a shader.", str(path))
        # Only comments can hold anything but ASCII, so a wrong guess there does no harm.
        return decode(data, errors="replace")

    return read(path, decode_source)


class ShaderSource:
    """`name` is what errors call it."""

    def __init__(self, text: str, name: str) -> None:
        self.name, self.declared = name, parameters(text, name)
        self.defaults = {n: p.default for n, p in self.declared.items() if p.default is not None}
        code = without_comments(text.removeprefix("\ufeff"))
        self.code = re.sub(r"^[ \t]*#[ \t]*version.*", "", code, flags=re.MULTILINE)

    def between(self, header: str, main: str) -> str:
        """A whole shader, in whose errors the lines are those of the game's text."""
        shadows = re.search(r"\b(?:float|vec[234])\s+texture\s*\(", self.code)
        rename = "#define texture sk_own_texture\n" if shadows else ""
        return f"{header}{_BEFORE}{rename}#line 1\n{self.code}\n{main}"

    def convert(self, values: Mapping[str, Any]) -> dict[str, Any]:
        declared = self.declared
        for name in values.keys() - declared.keys():
            advice = nearest(name, declared) or f" It has: {', '.join(declared) or 'none'}."
            raise ValueError(f"{self.name} has no uniform called {name!r}.{advice}")
        return {name: declared[name].convert(value) for name, value in values.items()}

    def check_images(self, values: Mapping[str, Any]) -> None:
        for name, parameter in self.declared.items():
            if parameter.type == "sampler2D" and name not in values:
                raise ValueError(f"{self.name} needs an image. Pass params={{{name!r}: image}}.")
