"""Headings that say which part of a book begins, in the languages that archives hold most."""

import re
from collections.abc import Sequence

import numpy as np

from pageimprover.arrays import Array

WORD = re.compile(r"[^\W_]+")
OPENING_WORDS = 6

_APPENDIX = (
    "appendix appendices anhang apéndice appendice bijlage додатак приложение ضمیمہ ملحق נספח"
)
# Words that say the same thing share a kind, so languages with no training books are read too.
_WORDS = {
    "preface": "preface foreword dedication advertisement reader vorwort vorrede widmung préface "
    "avertissement avis épître dédicace prólogo prefacio dedicatoria prefazione praefatio "
    "voorrede voorwoord voorbericht предговор предисловие دیباچہ پیش تمہید تمهيد ديباجة دیباچه "
    "انتساب הקדמה",
    "introduction": "introduction introductory prologue einleitung einführung introducción "
    "introduzione inleiding увод введение مقدمہ مقدمة مقدمه מבוא",
    "contents": "contents illustrations subscribers personae persons personen personnages inhalt "
    "inhaltsverzeichnis inhoud índice indice sommaire table садржај содержание оглавление "
    "فہرست فهرس فهرست المحتويات תוכן",
    "chapter": "chapter chap section sect book part act canto letter lecture sermon kapitel "
    "capitel buch teil abschnitt abteilung akt aufzug chapitre livre partie acte capítulo capitulo "
    "capitolo caput libro liber parte hoofdstuk boek глава часть део باب الباب فصل الفصل פרק",
    "appendix": f"{_APPENDIX} supplement addenda notes postscript epilogue nachwort nachtrag "
    "anmerkungen beilage notas aanteekeningen примечания حواشی",
    "index": "index glossary bibliography errata corrigenda colophon register sachregister "
    "bibliographie erratas colofon указатель اشاریہ کتابیات المراجع מפתח",
    "end": "finis end ende fin einde крај конец تمت ختم تمام סוף",
}
KINDS = (*_WORDS, "first chapter", "other")
_KIND_OF = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_CHAPTERS, _OPENING_LETTERS = [KINDS.index("chapter"), KINDS.index("first chapter")], 100
_FIRST = re.compile(
    "i|[1١۱]|one|first|1st|erste[sr]?|premier|première|primer[oa]|prim(o|um|us)|eerste|прв[аи]|"
    "первая|اول|ال[أا]ول|پہلا|ראשון|א"
)
_LATER = re.compile(
    r"[ivxlc]+|\d+|two|three|four|five|second[eo]?|third|fourth|fifth|last|\w+te[rs]|\w+ième|دوم|سوم"
)


def headings_in(text: str) -> Array:
    """For each kind: whether it heads the page, heads a passage further down, or is just named."""
    written = WORD.findall(text)
    words, found = [word.casefold() for word in written], np.zeros((3, len(KINDS)), np.float32)
    for place, word in enumerate(words):
        if not (kind := _KIND_OF.get(word)):
            continue
        found[2, KINDS.index(kind)] = 1
        if kind == "chapter":
            kind = _numbered(words[place + 1 : place + 3], words[place - 1 : place])
        is_last = kind == "end" and place >= len(words) - 5
        if kind and not written[place].islower():
            if place < OPENING_WORDS or is_last:
                found[0, KINDS.index(kind)] = 1
            elif written[place].isupper():
                found[1, KINDS.index(kind)] = 1
    capitals = sum(map(len, filter(str.isupper, written[:3])))
    found[0, -1] = capitals > 6 and not found[0].any()
    return found


def first_appendix(texts: Sequence[str]) -> int | None:
    """The first page of the second half that opens an appendix, after the last chapter."""
    found = None
    for index in reversed(range(len(texts) // 2, len(texts))):
        opening = texts[index][:_OPENING_LETTERS]
        if _opens_appendix(WORD.findall(opening)):
            found = index
        elif headings_in(opening)[0, _CHAPTERS].any():
            break
    return found


def _opens_appendix(written: list[str]) -> bool:
    """The word may follow a page number, and must not begin a sentence."""
    first, second, *_ = [word for word in written if not word.isdecimal()] + ["", ""]
    is_heading = first.isupper() or not (first.islower() or second.islower())
    return is_heading and first.casefold() in _APPENDIX.split()


def _numbered(after: list[str], before: list[str]) -> str | None:
    """The word for a chapter heads one only when a number stands beside it."""
    for word in [word for word in after if word != "the"][:1] + before:
        if _FIRST.fullmatch(word):
            return "first chapter"
        if _LATER.fullmatch(word):
            return "chapter"
    return None
