"""Reads a page's words with Tesseract."""

import csv
import itertools
import os
import re
import subprocess
import unicodedata
from dataclasses import dataclass

import cv2

from pageimprover.arrays import Pixels
from pageimprover.errors import PageImproverError

LEAST_PAGE_CONFIDENCE, LEAST_WORD_CONFIDENCE = 75, 30
LONGEST, MOST_SECONDS = 3600, 300
INSTALL = "Install Tesseract (on Debian, apt install tesseract-ocr) where the worker runs."

_CONTROLS = re.compile("[\x00-\x1f\u200e\u200f\u202a-\u202e\ufffe\uffff]")


class NoOcrError(PageImproverError):
    """The rest of the work goes on without text."""


@dataclass(frozen=True)
class Word:
    text: str
    confidence: float
    box: tuple[float, float, float, float]
    """Left, top, width and height, as shares of the page."""
    line: int


def installed_languages() -> set[str]:
    return set(_tesseract("--list-langs").splitlines()[1:])


def read_words(grey: Pixels, languages: str) -> list[Word]:
    """`languages` are Tesseract's names, joined by +."""
    if (scale := LONGEST / max(grey.shape)) < 1:
        grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    picture = cv2.imencode(".pgm", grey)[1].tobytes()
    table = _tesseract(
        "stdin", "stdout", "-l", languages, "-c", "tessedit_create_tsv=1", data=picture
    )
    rows = csv.DictReader(table.split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE)
    height, width = grey.shape
    lines = itertools.groupby(rows, lambda row: (row["block_num"], row["par_num"], row["line_num"]))
    words = []
    for line, (_, in_line) in enumerate(lines):
        for row in in_line:
            if text := unicodedata.normalize("NFC", _CONTROLS.sub("", row["text"] or "")).strip():
                x, y, across, down = (int(row[key]) for key in ("left", "top", "width", "height"))
                box = (x / width, y / height, across / width, down / height)
                words.append(Word(text, round(float(row["conf"])), box, line))
    return words


def confidence_of(words: list[Word]) -> float:
    letters = sum(len(word.text) for word in words)
    return sum(word.confidence * len(word.text) for word in words) / max(letters, 1)


def trusted(words: list[Word]) -> list[Word]:
    """Garbage is worse than no text, since it looks like a reading."""
    if confidence_of(words) < LEAST_PAGE_CONFIDENCE:
        return []
    return [word for word in words if word.confidence >= LEAST_WORD_CONFIDENCE]


def lines_of(words: list[Word]) -> list[list[Word]]:
    return [list(line) for _, line in itertools.groupby(words, lambda word: word.line)]


def plain_text(words: list[Word]) -> str:
    return "".join(" ".join(word.text for word in line) + "\n" for line in lines_of(words))


def _tesseract(*arguments: str, data: bytes = b"") -> str:
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=data,
            capture_output=True,
            timeout=MOST_SECONDS,
            # One page to a core is faster than its own threads are.
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        )
    except FileNotFoundError as error:
        raise NoOcrError(INSTALL) from error
    except subprocess.TimeoutExpired as error:
        raise NoOcrError(f"Tesseract gave up on a page after {MOST_SECONDS} s.") from error
    if done.returncode:
        raise NoOcrError(f"Tesseract failed: {done.stderr.decode(errors='replace')[-300:].strip()}")
    return done.stdout.decode(errors="replace")
