"""Puts the built server in the wheel, with the lock file from which it is set up on first use."""

import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackServer(BuildHookInterface):
    def initialize(self, version, build_data):
        checkout = Path(self.root).parents[1]
        node = shutil.which("node")
        if not node:
            raise RuntimeError(
                "Building the wheel builds the server too, which takes Node: https://nodejs.org"
            )
        subprocess.run([node, "server/checkout/set-up.js"], cwd=checkout, check=True)
        built = [path for path in (checkout / "dist").rglob("*") if path.is_file() and path.suffix != ".ts"]
        self.folder = tempfile.TemporaryDirectory()
        packed = Path(self.folder.name) / "server.zip"
        with zipfile.ZipFile(packed, "w") as archive:
            for path in [checkout / "package.json", checkout / "package-lock.json", *sorted(built)]:
                # Without dates, the same server gives the same bytes, and so is set up only once.
                entry = zipfile.ZipInfo(path.relative_to(checkout).as_posix())
                archive.writestr(entry, path.read_bytes())
        build_data["force_include"][str(packed)] = "ballroom/server.zip"

    def finalize(self, version, build_data, artifact_path):
        self.folder.cleanup()
