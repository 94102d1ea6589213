import json
import os
import subprocess
import sys

import pytest

import ballroom


@pytest.fixture
def show(request):
    """Shows data in a room that is this test's own."""
    return lambda *data, **options: ballroom.show(*data, name=request.node.name, **options)


@pytest.fixture
def room():
    with ballroom.create_room() as made:
        yield made


@pytest.fixture
def start(tmp_path):
    """Starts a program with a data directory that is this test's own, and ends it with the test."""
    programs = []

    def run(code, *, flags=(), **variables):
        environment = os.environ | {"BALLROOM_DATA": str(tmp_path / "data")} | variables
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        words = [sys.executable, *flags, "-u", "-c", code]
        programs.append(subprocess.Popen(words, env=environment, cwd=tmp_path, text=True, **pipes))
        return programs[-1]

    yield run
    for program in programs:
        program.kill()
        program.wait()


@pytest.fixture
def lasso():
    """Selects as a person in the page does: under their own name, on a socket."""

    def select(room, query):
        sdk = os.environ["BUILT_COMMAND"].replace("cli/main.js", "sdk.js")
        code = f"""
            const {{ client }} = await (await import({json.dumps(sdk)})).joinRoom(process.env.LINK);
            const author = {{ viewer: client.self.id, name: 'Someone', colour: '#000000' }};
            const [layer] = Object.keys(client.document.layers);
            const value = {{ author, layer, query: {json.dumps(query)}, count: 0, effect: 'highlight' }};
            await client.edit([{{ type: 'put', collection: 'selections', id: author.viewer, value }}]);
            await client.close();"""
        environment = os.environ | {"LINK": room.links()["edit"]}
        subprocess.run(["node", "--input-type=module", "-e", code], env=environment, check=True)

    return select
