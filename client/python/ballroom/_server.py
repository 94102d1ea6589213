"""The Ballroom on this machine: finds, sets up, starts and stops it."""

from __future__ import annotations

import atexit
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from threading import Lock

from ._connection import BallroomError, Link

PACKED = Path(__file__).with_name("server.zip")
OLDEST_NODE = (20, 20)
GET_NODE = (
    "Install it from https://nodejs.org, or with `conda install -c conda-forge nodejs`. "
    "To use a room on another server, ballroom.join(link) needs no Node."
)

_lock = Lock()
_process: subprocess.Popen[bytes] | None = None
_link: Link | None = None


def cache_folder() -> Path:
    if sys.platform == "win32":
        default = os.environ.get("LOCALAPPDATA") or Path.home()
    else:
        default = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    return Path(os.environ.get("XDG_CACHE_HOME") or default) / "ballroom"


def _search_path() -> str:
    """A kernel's PATH often lacks the folder of its own environment, where conda puts Node."""
    return os.pathsep.join([os.environ.get("PATH", ""), str(Path(sys.executable).parent)])


def _find_node() -> str:
    node = shutil.which("node", path=_search_path())
    version = (
        subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip() if node else ""
    )
    if node and tuple(map(int, re.findall(r"\d+", version))) >= OLDEST_NODE:
        return node
    found = f"this machine has {version}" if version else "there is none on the PATH"
    raise BallroomError("no-node", f"Ballroom's server needs Node 20.20 or later, and {found}. {GET_NODE}")


def _set_up(folder: Path) -> None:
    """The folder appears only when it is whole, so an interrupted set-up starts again."""
    npm = shutil.which("npm", path=_search_path())
    if not npm:
        raise BallroomError(
            "no-node", f"Setting up Ballroom's server needs npm, which comes with Node. {GET_NODE}"
        )
    print("Setting up Ballroom's server, once…", file=sys.stderr)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        partial = Path(scratch) / "server"
        with zipfile.ZipFile(PACKED) as archive:
            archive.extractall(partial)
        words = [npm, "ci", "--omit=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"]
        environment = os.environ | {"PATH": _search_path()}
        done = subprocess.run(
            words, cwd=partial, env=environment, capture_output=True, text=True, errors="replace"
        )
        if done.returncode != 0:
            raise BallroomError(
                "no-server", f"npm could not fetch the server's libraries.\n{done.stderr[-2000:]}"
            )
        try:
            partial.rename(folder)
        except OSError:
            # Another program may have set it up in the meantime.
            if not folder.exists():
                raise


def _command() -> list[str]:
    installed = shutil.which("ballroom")
    if installed:
        return [installed]
    node = _find_node()
    if not PACKED.exists():
        raise BallroomError(
            "no-server", "This copy carries no server. Install the wheel, or put ballroom on the PATH."
        )
    folder = cache_folder() / f"server-{hashlib.sha256(PACKED.read_bytes()).hexdigest()[:16]}"
    if not folder.exists():
        _set_up(folder)
    return [node, str(folder / "dist/server/cli/main.js")]


def _start() -> tuple[subprocess.Popen[bytes], Link]:
    """The command itself finds a server that already runs on the data directory, and then ends at once."""
    command = _command()
    with tempfile.TemporaryFile() as messages:
        # The server ends with its input, so even a killed program leaves none behind. In a session of
        # its own, it does not hear the Ctrl-C that interrupts a cell.
        process = subprocess.Popen(
            [*command, "--attached", "--no-open", "--json"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=messages,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert process.stdout
        try:
            line = process.stdout.readline()
            if line:
                return process, Link.parse(json.loads(line)["links"]["home"])
        except BaseException:
            _end(process)
            raise
        _end(process)
        messages.seek(0)
        cause = messages.read().decode(errors="replace").strip()
    if "--attached" in cause:
        cause = "It is older than this package. Upgrade it, or take it off the PATH."
    raise BallroomError("no-server", f"{command[-1]} did not start. {cause}")


def _end(process: subprocess.Popen[bytes]) -> None:
    # On Windows there is no signal that lets it store what it holds, and the end of its input must do.
    if sys.platform != "win32":
        process.terminate()
    try:
        process.communicate(timeout=20)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def local_server(gone: str | None = None) -> Link:
    """The server's own link. `gone` is an address at which it no longer answers."""
    global _process, _link
    with _lock:
        if _link is None or _link.base == gone:
            stop()
            _process, _link = _start()
        return _link


@atexit.register
def stop() -> None:
    """Registered before any room, so that it runs after they have all flushed."""
    global _process, _link
    process, _process, _link = _process, None, None
    if process:
        _end(process)


def _let_go() -> None:
    """A forked worker must neither keep the server alive nor stop it."""
    global _process
    if _process and _process.stdin:
        _process.stdin.close()
    _process = None


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go)
