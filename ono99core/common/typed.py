"""Text from other keyboards and programs: what it was meant as, and how to name what is odd."""

import re
import unicodedata

from .text import DASHES, fold, quote

SINGLE_QUOTES = "\u2018\u2019\u201a\u201b\u2039\u203a\u2032\u02bc\u00b4\uff07"
DOUBLE_QUOTES = (
    "\u201c\u201d\u201e\u201f\u00ab\u00bb\u2033\u05f4\uff02"
    "\u300a\u300b\u300c\u300d\u300e\u300f\u301d\u301e\u301f\uff62\uff63"
)
# The commas of Chinese, Japanese, Arabic, Armenian and Ethiopic.
COMMAS = "\uff0c\u3001\uff64\ufe50\u060c\u055d\u1363"
COLONS = "\uff1a\ufe55\ufe13\u2236\ua789\u02d0\u0589"

_MARKS = {
    **dict.fromkeys(SINGLE_QUOTES, "'"),
    **dict.fromkeys(DOUBLE_QUOTES, '"'),
    **dict.fromkeys(COMMAS, ","),
    **dict.fromkeys(COLONS, ":"),
    **dict.fromkeys(DASHES, "-"),
    **dict(zip("\u3010\u3011\u3014\u3015", "[][]", strict=True)),
}
# Variation selectors, the grapheme joiner and blank fillers, which Unicode does not call formats.
_BLANK = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef\u034f\u115f\u1160\u3164\uffa0\u2800]")
_OTHER_SHAPES = ("<wide>", "<narrow>", "<small>", "<font>")
# Greek capitals, and Cyrillic letters in lower case, of which a form looks just like a Latin one.
_GREEK = str.maketrans(
    "\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7\u03bf",
    "ABEZHIKMNOPTYXo",
)
_CYRILLIC = str.maketrans(
    "\u0430\u0432\u0435\u043a\u043c\u043d\u043e\u0440\u0441\u0442\u0443\u0445\u0456\u0458\u0455",
    "abekmhopctyxijs",
)


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or bool(_BLANK.match(character))


def ordinary(text: str) -> str:
    """Each character as a plain keyboard has it, which may be as nothing, or else as it is."""
    return text if text.isascii() else "".join(map(_ordinary, text))


def _ordinary(character: str) -> str:
    if character.isascii():
        return character
    if character in _MARKS:
        return _MARKS[character]
    if _is_invisible(character):
        return ""
    if character.isspace():
        return " "
    if character.isdecimal():
        return str(int(character))
    if unicodedata.decomposition(character).startswith(_OTHER_SHAPES):
        return unicodedata.normalize("NFKC", character)
    return character


def loosely(text: str) -> str:
    """A key on which texts that look alike, or were meant alike, are equal. It is not for showing.

    Beyond `fold`, it passes over width, the script of digits and punctuation, invisible marks and
    quotes round the whole. Two cards may share a key, so try `fold` first.
    """
    spaced = " ".join(ordinary(text).split())
    if len(spaced) > 2 and spaced[0] == spaced[-1] and spaced[0] in "'\"":
        spaced = spaced[1:-1]
    return fold(spaced.translate(_GREEK)).translate(_CYRILLIC)


def character_name(character: str) -> str:
    """The character for a message, in a way that tells it from those that look like it."""
    name = f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".rstrip()
    if _is_invisible(character) or character.isspace():
        return f"an invisible character ({name})"
    return f"{quote(character)} ({name})"


def odd_character(text: str, other: str) -> str | None:
    """A character that sets apart two texts which look alike, if one is not ASCII."""
    pairs = ((text, other), (other, text))
    odd = [c for one, two in pairs for c in one if not c.isascii() and c not in two]
    return odd[0] if odd else None
