"""A room as a cell's output, which holds no secret.

The output has a picture, a copy of a small room, and a handle. The handle names a private file with
the link, which Jupyter's server reads (see `jupyter.py`) for those who are logged in to it.
"""

from __future__ import annotations

import atexit
import hashlib
import json
import os
import sys
from base64 import b64encode
from dataclasses import asdict
from pathlib import Path
from secrets import token_hex
from typing import Any

from ._connection import BallroomError, Connection, Link

#: The most that an output's HTML copy of the room may add to the notebook.
MAX_COPY_MEGABYTES = 2
PICTURE_WIDTH = 900


def current_kernel() -> Any:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def link_file(handle: str) -> Path:
    from jupyter_core.paths import jupyter_runtime_dir

    return Path(jupyter_runtime_dir()) / f"ballroom-{handle}.json"


def offer(link: Link) -> str:
    """A room keeps its handle, so that an old output comes alive when its room is shown again."""
    handle = hashlib.sha256(f"{link.room}/{link.secret[0]}".encode()).hexdigest()[:24]
    path = link_file(handle)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_suffix(f".{token_hex(4)}")
    with open(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        json.dump(asdict(link), file)
    partial.replace(path)
    atexit.register(path.unlink, missing_ok=True)
    return handle


def _small_copy(connection: Connection) -> str:
    try:
        return connection.request("GET", f"export.html?maxMb={MAX_COPY_MEGABYTES}&thin=never").decode()
    except BallroomError as error:
        if error.code != "too-large":
            raise
        return ""


def display_bundle(connection: Connection, height: int) -> dict[str, Any]:
    size = f"{PICTURE_WIDTH}x{height:d}"
    picture = b64encode(connection.request("GET", f"picture.png?size={size}&draft=1")).decode()
    secrets = connection.get("")["secrets"]
    # Editing is all that an output needs, also of an owner.
    link = Link(connection.link.base, secrets.get("edit", connection.link.secret), connection.link.room)
    handle = offer(link) if current_kernel() else ""
    script = Path(__file__).with_name("output.js").read_text("utf-8")
    copy = _small_copy(connection).replace("&", "&amp;").replace('"', "&quot;")
    markup = (
        f'<div data-ballroom="{handle}" data-height="{height:d}" data-copy="{copy}">'
        f'<img alt="A Ballroom room" style="max-width: 100%" src="data:image/png;base64,{picture}">'
        f'</div><script type="module">{script}</script>'
    )
    return {"text/html": markup, "image/png": picture}
