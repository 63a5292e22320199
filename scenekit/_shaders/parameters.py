"""The uniforms of a shader, whose defaults are in comments as in the gl-transitions format."""

from __future__ import annotations

import math
import re
from typing import Any

import attrs

from scenekit._base.errors import ShaderError
from scenekit._shaders.images import image_option

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_UNIFORM = re.compile(r"\buniform\s+(?:(?:low|medium|high)p\s+)?(\w+)\s([^;{]+);")
_DECLARATOR = re.compile(r"(\w+)(?:\([^)]*\)|[^,])*")
_DEFAULT = re.compile(r"=\s*(\w+\s*\([^)]*\)|[-+]?[\w.]+(?:(?<=[eE])[-+]\d+)?)")
_TYPE = re.compile(r"(float|int|uint|bool)|([iub]?)vec([234])|sampler2D")
_SCALARS = {"float": float, "int": int, "uint": int, "bool": bool}
_ELEMENTS = {"": float, "i": int, "u": int, "b": bool}


@attrs.frozen
class Parameter:
    name: str
    type: str
    default: Any = None

    def convert(self, value: Any) -> Any:
        """`value` as the declared type, which pyglet insists on. One number fills a vector."""
        match = _TYPE.fullmatch(self.type)
        if match is None:
            return value  # Matrices and arrays are passed on as they are.
        if self.type == "sampler2D":
            return image_option(value)
        kind, count = (_SCALARS[match[1]], 1) if match[1] else (_ELEMENTS[match[2]], int(match[3]))
        parts = list(value) if isinstance(value, tuple | list) else [value] * count
        if len(parts) != count or not all(
            isinstance(part, int | float)
            and math.isfinite(part)
            and (kind is not int or part % 1 == 0)
            for part in parts
        ):
            raise ValueError(
                f"The shader's {self.name} is a {self.type}, so it cannot be {value!r}."
            )
        return kind(parts[0]) if match[1] else tuple(map(kind, parts))


def without_comments(source: str) -> str:
    """The source with its comments blanked, so that positions stay the same."""
    return _COMMENT.sub(lambda comment: re.sub(r"[^\n]", " ", comment[0]), source)


def parameters(source: str, source_name: str) -> dict[str, Parameter]:
    code, found = without_comments(source), {}
    for uniform in _UNIFORM.finditer(code):
        rest_of_line = source[uniform.end() :].partition("\n")[0]
        shared = re.match(rf"\s*/[/*]\s*{_DEFAULT.pattern}", rest_of_line)
        for declarator in _DECLARATOR.finditer(code, *uniform.span(2)):
            is_array = "[" in declarator[0]
            parameter = Parameter(declarator[1], uniform[1] + "[]" * is_array)
            default = _DEFAULT.search(source, *declarator.span()) or shared
            if parameter.type != "sampler2D" and _TYPE.fullmatch(parameter.type):
                text = default[1] if default else "0"
                try:
                    parameter = attrs.evolve(parameter, default=parameter.convert(_literal(text)))
                except ValueError:
                    line = code.count("\n", 0, declarator.start()) + 1
                    raise ShaderError(
                        f"{source_name}:{line}: {text} cannot be the default of the "
                        f"{parameter.type} {parameter.name}. Write plain numbers.",
                        *(source_name, line),
                    ) from None
            found[parameter.name] = parameter
    return found


def _literal(text: str) -> float | list[float]:
    words = [word.strip() for word in text.rstrip(")").rpartition("(")[2].split(",")]
    numbers = [float({"true": "1", "false": "0"}.get(word, word).rstrip("fFuU")) for word in words]
    return numbers[0] if len(numbers) == 1 else numbers
