"""The shapes of the review API's answers, for the type checker and the OpenAPI schema."""

from datetime import date, datetime
from typing import TypedDict

Points = list[list[float]]


class BookBrief(TypedDict):
    id: int
    title: str
    direction: str
    perspective: bool
    spread_count: int


class SideInForce(TypedDict):
    in_use: bool
    corners: Points
    source: str
    seen: bool
    passes: list[Points]


class Waiting(TypedDict):
    id: int
    kind: str
    state: str
    reasons: dict[str, list[str]]
    note: str
    noted_by: str


class SpreadInForce(TypedDict):
    id: int
    name: str
    position: int
    book: BookBrief
    size: list[int]
    images: dict[str, str]
    revision: int
    layout: str
    sides: dict[str, SideInForce]
    items: list[Waiting]


class PlacedSpread(SpreadInForce):
    previous: int | None
    next: int | None


class Claimed(Waiting):
    left_for_you: int
    spread: SpreadInForce


class WhyIdle(TypedDict):
    books_in_preparation: int
    books_being_uploaded: int
    held_by_others: int
    meant_for_others: int
    with_supervisor: int
    sentences: list[str]


class Claims(TypedDict):
    items: list[Claimed]
    idle: WhyIdle | None


class Held(TypedDict):
    items: list[int]


class MyQueue(TypedDict):
    book: int
    title: str
    kind: str
    priority: int
    due: date | None
    own_sides: int
    pool_sides: int


class PastEdit(TypedDict):
    revision: int
    author: str
    at: datetime
    action: str
    description: str
    restored: int | None
    can_restore: bool
    batch: int | None
    layout: str
    changed_sides: list[str]
    crops: dict[str, Points]


class Preview(TypedDict):
    fingerprint: str
    peoples_sides: int
    left_alone: int
    pages: list[dict[str, str]]


class Applied(TypedDict):
    id: int


class Undone(TypedDict):
    edited_since: int


class SheetEntry(TypedDict):
    number: int | None
    spread: int
    name: str
    side: str
    state: str
    error: str
    corners: Points | None
    doubt: float
    disagreement_px: float
    deviation_px: float
    image: str


class Portion(TypedDict):
    operator: int
    percent: float


class Assigned(TypedDict):
    shares: list[Portion]
    priority: int
    due: date | None
