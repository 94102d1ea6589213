"""What a program does in a room, and what it hears."""

import gzip
from queue import Queue

import numpy as np
import pytest

import ballroom

LINE = np.arange(30.0).reshape(10, 3)


def test_the_selection_is_the_programs_until_someone_makes_another(show, lasso):
    room = show(LINE)
    room.select("x < 5")
    lasso(room, "x > 25")
    assert room.selection[:, 0].tolist() == [27]
    lasso(room, "x > 22")
    assert room.selection[:, 0].tolist() == [24, 27]
    room.select([3])
    room.select("x < 5", effect="hide")
    assert room.selection[:, 0].tolist() == [9]
    room.select([])
    assert room.selection.shape == (0, 3)
    lasso(room, "x == 6")
    assert room.selection[:, 0].tolist() == [6]


def test_showing_again_keeps_a_selection_only_of_the_same_data(show):
    first = show(LINE)
    first.select([1])
    assert show(LINE).selection.tolist() == [[3, 4, 5]]
    second = show(LINE + 100)
    assert (second.links(), len(second.selection)) == (first.links(), 0)
    second.select([1])
    assert first.selection.tolist() == [[103, 104, 105]]


def test_callbacks_tell_of_selections_frames_and_notes(show, lasso, caplog):
    room = show(np.stack([LINE, LINE, LINE]))
    selections, frames, notes = Queue(), Queue(), Queue()
    room.on_note(lambda note: 1 / 0)
    stop = room.on_selection(selections.put)
    room.on_frame(frames.put)
    room.on_note(notes.put)

    lasso(room, "x > 22")
    heard = selections.get(timeout=30)
    assert (heard.author["name"], heard.layer, heard.ids) == ("Someone", "data", [8, 9])
    assert room.selection_rows(heard.id, fields=["x"])["columns"]["x"].tolist() == [24, 27]
    room.edit([{"type": "remove", "collection": "selections", "id": heard.id}])
    assert selections.get(timeout=30).ids == []
    stop()
    room.select([1])
    room.edit([{"type": "settings", "fields": {"playback": {"frame": 2, "rate": 0, "at": 0, "loop": True}}}])
    assert frames.get(timeout=30) == 2
    note = room.add_note("Look", ball=np.int64(4))
    assert notes.get(timeout=30).items() >= {"id": note, "text": "Look", "frame": 2}.items()
    assert selections.empty()
    assert "ZeroDivisionError" in caplog.text
    room.close()


def test_style_parts_views_pictures_and_exports(show, tmp_path):
    room = show(LINE, style={"opacity": np.float32(0.5)})
    parts = [{"name": "Far", "query": "x > 9", "shape": "balls"}]
    room.style(parts=parts, scale=2)
    room.layer().place(translation=np.ones(3))
    room.set_start_camera(focal_length=70)
    view = room.save_view("Front", camera={"pan": 0.25})
    assert room.save_view("Front", caption="Again") == view
    document = room.document
    assert list(document["styles"].values()) == [{"opacity": 0.5, "parts": parts, "scale": 2}]
    assert [layer["translation"] for layer in document["layers"].values()] == [[1, 1, 1]]
    assert document["settings"]["camera"]["focalLength"] == 70
    assert room.picture(view="Front", width=64, height=48)[16:24] == bytes([0, 0, 0, 64, 0, 0, 0, 48])
    assert b"<svg" in room.picture(format="svg")
    assert room.layer().distribution("x", edges=[0, 10, 30])["counts"] == [4, 6]
    room.export(tmp_path / "room.html")
    room.export(tmp_path / "room.ballroom")
    assert (tmp_path / "room.html").read_text().startswith("<!doctype html>")
    assert b"blobs/" in gzip.decompress((tmp_path / "room.ballroom").read_bytes())


def test_a_columns_name_colours_by_its_classes_or_its_values(show):
    room = show(LINE, columns={"kind": list("aabbbaabba")}, colour="kind")

    def colour():
        return next(iter(room.document["styles"].values()))["colour"]

    assert colour() == {"by": "class", "column": "kind"}
    room.layer().set(LINE / 7)
    room.style(colour="z")
    assert colour() == {"by": "value", "column": "z"}
    room.style(colour="#ff0000", size="y")
    assert next(iter(room.document["styles"].values()))["size"] == {"by": "value", "column": "y"}
    assert colour() == {"by": "fixed", "colour": "#ff0000"}


def test_a_note_is_signed_by_its_author(show):
    room = show(LINE)
    note = room.add_note("Look", ball=1, author="Ada")
    assert room.document["notes"][note]["author"]["name"] == "Ada"


def test_live_frames_are_copied_and_no_appended_part_is_dropped(room):
    cloud, trail = room.layer("a cloud/1"), room.layer("trail")
    cloud.style(opacity=0.5)
    places = np.zeros((1000, 3), "f4")
    for step in range(50):
        places[:] = step
        cloud.push(positions=places, time=step, values={"energy": np.nan})
        trail.append(places[:2], ids=[2 * step, 2 * step + 1])
    places[:] = -1
    assert cloud.count("x == 49") == 1000
    assert trail.rows()["ids"].tolist() == list(range(100))
    room.flush()
    assert list(room.document["styles"].values()) == [{"opacity": 0.5}]
    cloud.push(positions=places, radii=[1])
    with pytest.raises(ballroom.BallroomError, match='"radii" has 1 values'):
        cloud.sent()
    room.layer("misspelt").style(opacity=1)
    with pytest.raises(ballroom.BallroomError, match='no layer "misspelt"'):
        room.flush()


def test_errors_have_the_servers_message_and_no_secret(show):
    room = show(LINE)
    links = room.links()
    for call, code, cause in [
        (lambda: room.select("xx > 1"), "invalid", "xx"),
        (lambda: room.style(opacity=2), "invalid", "opacity"),
        (lambda: room.style(color="x"), "invalid", "color. There is no such field. The fields are .*colour"),
        (lambda: room.style(colour="height"), "invalid", "height"),
        (lambda: ballroom.show(LINE, color="x"), "invalid", '"colour"'),
        (lambda: room.add_note("Look", ball=99), "not-found", "no ball 99"),
        (lambda: room.export("room.zip"), "invalid", ".html or .ballroom"),
        (lambda: ballroom.join(links["view"]).select("all"), "forbidden", "edit link"),
        (lambda: ballroom.join(links["edit"] + "x"), "unauthorised", "does not open"),
        (lambda: ballroom.join(links["edit"].split("#")[0]), "invalid", "#key="),
        (lambda: ballroom.show(links["edit"]), "invalid", "ballroom.join"),
    ]:
        with pytest.raises(ballroom.BallroomError, match=cause) as caught:
            call()
        assert caught.value.code == code
        assert links["edit"].split("#key=")[1] not in str(caught.value)
    assert list(ballroom.join(links["comment"]).links()) == ["comment", "view"]


def test_a_large_room_is_saved_as_a_picture_alone(show):
    room = show(np.random.default_rng(0).random((150_000, 3)))
    bundle = room._repr_mimebundle_()
    assert 'data-copy=""' in bundle["text/html"]
    assert bundle["image/png"].startswith("iVBOR")
    assert "key" not in repr(room) + repr(room.layer())
