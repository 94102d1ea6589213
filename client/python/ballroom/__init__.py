"""Show atoms, particles, scans and tables in a Ballroom room, and get the selection back."""

from ._connection import BallroomError
from ._entry import create_room, join, show
from ._layer import Layer
from ._room import Room, SelectionEvent

__all__ = ["BallroomError", "Layer", "Room", "SelectionEvent", "create_room", "join", "show"]
