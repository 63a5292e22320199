"""Installing a font file, under a name that means that very face.

pyglet goes by family, weight and slant, so a family's name alone never finds its bold file.
"""

from __future__ import annotations

import functools
from contextlib import ExitStack
from typing import Any

import pyglet.font

from scenekit._base.fonts import FontFile
from scenekit._base.patching import patch


@functools.cache  # pyglet cannot remove a font, so each is added only once.
def install(font: FontFile) -> None:
    system: Any = pyglet.font._system_font_class
    if hasattr(system, "_memory_faces"):
        _add_to_freetype(system._memory_faces._dict, font)
        return
    pyglet.font.add_file(font.data)
    if hasattr(system, "_loaded_CGFont_table"):
        _name_in_quartz(system._loaded_CGFont_table, font)
    elif font.name != font.family:
        _name_in_windows(system, font)


def _add_to_freetype(faces: dict[tuple[str, Any, bool], Any], font: FontFile) -> None:
    from pyglet.font.fontconfig import name_to_weight

    before = dict(faces)
    pyglet.font.add_file(font.data)
    key, face = next((key, face) for key, face in faces.items() if before.get(key) is not face)
    name = font.name.lower()
    if font.name == font.family:
        faces[name, "normal", False] = face
        return
    faces[key] = before.get(key, face)  # A condensed face has the same key as the regular one.
    for weight in name_to_weight:
        faces[name, weight, False] = faces[name, weight, True] = face


def _name_in_quartz(families: dict[str, dict[int, tuple[Any, bytes]]], font: FontFile) -> None:
    faces = (face for family in families.values() for face in family.values())
    families.setdefault(font.name, {})[0] = next(face for face in faces if face[1] is font.data)


def _name_in_windows(system: Any, font: FontFile) -> None:
    from pyglet.font.dwrite import name_to_stretch, name_to_weight

    style = font.style.lower().replace(" ", "").replace("-", "")

    def named_in_style(words: Any) -> str:
        found = (word for word in words if isinstance(word, str) and word in style)
        return max(found, key=len, default="normal")

    def init(real: Any, face: Any, name: str, size: float, **options: Any) -> None:
        if name == font.name:
            name = font.family
            options["weight"] = named_in_style(name_to_weight)
            options["stretch"] = named_in_style(name_to_stretch)
            options["italic"] = options.get("italic") or "italic" in style or "oblique" in style
        real(face, name, size, **options)

    patch(ExitStack(), system, "__init__", init)  # For good, as the font is.
    pyglet.font._user_fonts.append(font.name)  # So that `have_font` and a list of names find it.
