"""The server that a program starts, shares and leaves."""

import json
import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

import ballroom

SHOW = "import ballroom; room = ballroom.show([[1, 2, 3]], name='one'); print(room.links()['edit']); input()"


def server_in(folder):
    return json.loads((folder / "data/owner.json").read_text())["pid"]


def expect_end(pid):
    """Another program's child can only be polled. It has ended also while nobody has collected it."""
    deadline = time.monotonic() + 30
    while psutil.pid_exists(pid):
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_package_is_the_installed_one():
    assert "site-packages" in ballroom.__file__
    assert Path(ballroom.__file__).with_name("py.typed").exists()


def test_a_killed_program_leaves_no_server_and_one_that_shared_it_goes_on(start, tmp_path):
    # Its forked worker lives on until the test closes its input.
    first = start(SHOW.replace("print(", "import os; os.fork() and print("))
    link = first.stdout.readline()
    pid = server_in(tmp_path)
    second = start(f"{SHOW}; print(room.select('all'))")
    assert second.stdout.readline() == link
    first.send_signal(signal.SIGKILL)
    expect_end(pid)
    assert second.communicate("\n")[0] == "1\n"
    assert server_in(tmp_path) != pid
    expect_end(server_in(tmp_path))


def test_the_command_on_the_path_comes_first(start, tmp_path):
    command = tmp_path / "ballroom"
    command.write_text(f'#!/bin/sh\ntouch used; exec node "{os.environ["BUILT_COMMAND"]}" "$@"')
    command.chmod(0o755)
    program = start(SHOW, PATH=f"{tmp_path}:{os.environ['PATH']}", XDG_CACHE_HOME=str(tmp_path / "cache"))
    assert "#key=" in program.communicate("\n")[0]
    assert (tmp_path / "used").exists() and not (tmp_path / "cache").exists()


def test_without_node_show_says_how_to_get_it(start):
    assert "https://nodejs.org" in start(SHOW, PATH="").communicate()[1]


def test_join_needs_only_numpy_and_stores_what_was_pushed_before_the_end(start, room, tmp_path):
    for package in (np, ballroom):
        (tmp_path / package.__name__).symlink_to(Path(package.__file__).parent)
    code = "import ballroom; ballroom.join().layer('last').push(positions=[[1, 2, 3]])"
    program = start(code, flags=["-S"], PATH="", BALLROOM_LINK=room.links()["edit"])
    assert program.communicate() == ("", "")
    assert room.layer().rows()["columns"]["z"].tolist() == [3]


def test_a_frame_that_a_killed_server_lost_is_sent_again(start, tmp_path):
    program = start(
        f"{SHOW}; room.layer().push([[4, 5, 6]]); room.layer().sent(); print(); input();"
        "room.flush(); print(room.layer().count('x == 4'))"
    )
    program.stdin.write("\n")
    program.stdin.flush()
    assert program.stdout.readline() and program.stdout.readline()
    pid = server_in(tmp_path)
    os.kill(pid, signal.SIGKILL)
    expect_end(pid)
    assert program.communicate("\n") == ("1\n", "")


def test_a_script_that_runs_again_uses_its_rooms_again(start):
    code = """import ballroom
rooms = [ballroom.show([[1, 2, step]]) for step in range(3)]
print(rooms[0], rooms[2], ballroom.show([[0, 0, 0]]), sep=",")"""
    outputs = {start(code).communicate()[0] for _ in range(2)}
    [(first, last, other)] = [output.strip().split(",") for output in outputs]
    assert first == last != other
