"""Comparing screenshots, and writing them as a GIF."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image


def differing(first: Image, second: Image, tolerance: int) -> tuple[Image, float]:
    """A mask of the pixels in which some channel is off by more than `tolerance`, and its share."""
    from PIL import ImageChops

    red, green, blue = ImageChops.difference(first, second).split()
    mask = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    mask = mask.point(lambda value: 255 * (value > tolerance))
    return mask, mask.histogram()[255] / (mask.width * mask.height)


def compare(actual: Image, path: Path, tolerance: int, max_different: float) -> None:
    from PIL import Image

    actual_path, diff_path = (path.with_suffix(f".{kind}.png") for kind in ("actual", "diff"))
    if not path.exists():
        problem = f"{path} does not exist. If the frame looks right, give it that name."
    else:
        with Image.open(path) as opened:
            expected = opened.convert("RGB")
        if expected.size != actual.size:
            problem = f"The frame is {actual.size}, but {path} is {expected.size}."
        else:
            mask, share = differing(actual, expected, tolerance)
            if share <= max_different:
                return
            marked = expected.convert("L").point(lambda value: value // 3).convert("RGB")
            marked.paste((255, 0, 255), mask=mask)
            marked.save(diff_path)
            problem = f"{share:.2%} of the frame differs from {path}. {diff_path} shows where."
    actual_path.parent.mkdir(parents=True, exist_ok=True)
    actual.save(actual_path)
    raise AssertionError(f"{problem} The frame is in {actual_path}.")


def write_gif(frames: Sequence[Image], path: Path, seconds_each: float) -> None:
    first, *rest = frames
    first.save(path, "GIF", save_all=True, append_images=rest, duration=seconds_each * 1000, loop=0)
