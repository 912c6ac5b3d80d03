"""Folds text so that a search finds a title however it was typed."""

import unicodedata

# Arabic, Persian and Urdu keyboards give different code points for what readers take as one letter.
_SAME_LETTERS = {"ی": "يىےۍې", "ک": "كڪ", "ہ": "هھةۃە", "ا": "ٱ", "ن": "ں", "i": "ı", "l": "ł"}
_LETTERS = {ord(variant): one for one, variants in _SAME_LETTERS.items() for variant in variants}
# The tatweel only stretches a word, and romanised titles write ayn and hamza in many ways.
_SILENT = dict.fromkeys(map(ord, "ـ'`‘’ʻʼʾʿ"))


def fold(text: str) -> str:
    """Drops case, accents, vowel marks and invisible characters, and spells digits in ASCII."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS | _SILENT)
    return "".join(
        str(unicodedata.decimal(letter, letter))
        for letter in letters
        if unicodedata.category(letter) not in ("Mn", "Cf", "Cs") and letter != "\0"
    )
