"""A spread's pixels: its master, and the small working copy that most steps read."""

from contextlib import suppress
from typing import IO

from books import storage
from books.models import Spread
from pageimprover import photographs
from pageimprover.folders import refuse_raw
from pageimprover.photographs import Photograph

_END_OF_JPEG = b"\xff\xd9"


def read_master(spread: Spread, longest: int | None = None, faithful: bool = False) -> Photograph:
    with _open_master(spread) as file:
        return photographs.read(file, longest, spread.frame, faithful).turned(spread.turn)


def make_working_copy(spread: Spread) -> Photograph:
    refuse_raw(spread.master.file.name or "")
    with _open_master(spread) as file:
        copy = photographs.read_working_copy(file, spread.frame).turned(spread.turn)
    storage.write(_copy_name(spread), photographs.encode_jpeg(copy.pixels), disposable=True)
    return copy


def working_jpeg(spread: Spread) -> bytes:
    with suppress(FileNotFoundError):
        if (stored := storage.read(_copy_name(spread))).endswith(_END_OF_JPEG):
            return stored
    return photographs.encode_jpeg(make_working_copy(spread).pixels)


def working_copy(spread: Spread) -> Photograph:
    return Photograph(photographs.decode_jpeg(working_jpeg(spread)), spread.size)


def _open_master(spread: Spread) -> IO[bytes]:
    name = spread.master.file.name or ""
    return storage.open_again_and_again(name) if spread.frame else storage.open_stored(name)


def _copy_name(spread: Spread) -> str:
    return f"copies/{spread.book_id}/{spread.picture}.jpg"
