"""Browse scenekit's transitions, or preview one of your own."""

from __future__ import annotations

import argparse
import asyncio
from pathlib import Path

import scenekit
from scenekit._tools import gallery
from scenekit.testing import has_display
from scenekit.transitions import Mask, ShaderTransition


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scenekit", description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a .glsl file, or an image for a mask")
    parser.add_argument("--gif", type=Path, metavar="PATH", help="write a GIF, and open no window")
    parser.add_argument("--strips", type=Path, metavar="FOLDER", help="write a PNG of each effect")
    options = parser.parse_args()
    try:
        _show(_effects(options.file), options.gif, options.strips)
    except (OSError, ValueError, scenekit.AssetError, scenekit.SceneError) as error:
        parser.exit(1, f"error: {error}\n")


def _effects(file: Path | None) -> gallery.Effects:
    if file is None:
        return gallery.catalogue()
    file = file.absolute()
    is_shader = file.suffix.lower() in (".glsl", ".frag")
    return {file.stem: ShaderTransition.from_file(file) if is_shader else Mask(file)}


def _show(effects: gallery.Effects, gif: Path | None, strips: Path | None) -> None:
    if strips:
        asyncio.run(gallery.write_strips(effects, strips))
        print(f"Wrote {len(effects)} pictures to {strips}")
    elif gif or not has_display():
        gif = gif or Path("transitions.gif")
        asyncio.run(gallery.write_tour(effects, gif))
        print(f"Wrote {gif}")
    else:
        scenekit.run(
            gallery.Card(effects), caption="scenekit", size=(960, 540), virtual_size=gallery.SIZE
        )


if __name__ == "__main__":
    main()
