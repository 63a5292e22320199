"""What a game's folder and a slot's files are called. It is light, since start-up needs it."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path

SETTINGS = "scenekit-settings"  # A folder within that of the saves.

# Names that mean the same on every file system. Windows reserves the names of some devices.
_PLAIN_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9_][a-z0-9_-]{0,63}")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def stem_for(name: str) -> str:
    if _PLAIN_NAME.fullmatch(name):
        return name
    readable = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:32]
    return f"{readable}~{digest(name.encode('utf-8', 'surrogatepass'))}"


def folder_of_game(name: str) -> Path:
    import platformdirs

    return platformdirs.user_data_path(stem_for(name), appauthor=False) / "saves"


def find_folder(directory: str | os.PathLike[str]) -> Path:
    given = Path(directory)
    folder = Path(os.path.expanduser(given))  # noqa: PTH111  pathlib's raises for "~saves".
    # scenekit 0.1 took the tilde literally, and a player's saves may be there.
    is_older = folder != given and os.path.isdir(given) and not os.path.isdir(folder)  # noqa: PTH112
    return (given if is_older else folder).absolute()


def save_files_in(folder: Path) -> list[Path]:
    """Those of every slot, with their backups and damaged copies."""
    return list(filter(Path.is_file, folder.glob("*.json*")))
