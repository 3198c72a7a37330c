"""Puts the engine's sentences into a language, through a gettext catalogue."""

import gettext
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol, runtime_checkable

from .errors import OnoError
from .text import quote

DOMAIN = "ono99core"
LOCALE = Path(__file__).resolve().parent.parent / "locale"


@runtime_checkable
class Catalogue(Protocol):
    """What `gettext.translation` and its like return."""

    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, number: int, /) -> str: ...


Language = str | Catalogue | None


class Translator:
    """Looks up English text, and fills in its `{placeholders}`.

    The catalogues are extracted from the calls of `say` and `count`, so give those literal text.
    """

    def __init__(self, language: Language = None) -> None:
        self._catalogue = _catalogue(language)

    def say(self, text: str, /, **values: object) -> str:
        return _filled(text, self._catalogue.gettext(text), values)

    def count(self, singular: str, plural: str, count: int, /, **values: object) -> str:
        form = self._catalogue.ngettext(singular, plural, abs(count))
        return _filled(singular, form, {"count": count, **values})

    def all_of(self, items: Sequence[str]) -> str:
        if len(items) < 2:
            return "".join(items)
        return self.say("{some} and {last}", some=self._with_commas(items[:-1]), last=items[-1])

    def one_of(self, items: Sequence[str]) -> str:
        if len(items) < 2:
            return "".join(items)
        return self.say("{some} or {last}", some=self._with_commas(items[:-1]), last=items[-1])

    def _with_commas(self, items: Sequence[str]) -> str:
        # Translators: stands between the items of a list.
        return self.say(", ").join(items)


def _filled(english: str, translated: str, values: dict[str, object]) -> str:
    try:
        return translated.format_map(values)
    except (LookupError, ValueError, AttributeError, TypeError):
        usable = ", ".join(f"{{{name}}}" for name in values) or "none"
        message = f"the catalogue's text for {quote(english)} has a wrong placeholder"
        raise OnoError("bad_language", f"{message}; it may use: {usable}") from None


def _catalogue(language: object) -> Catalogue:
    if language is None:
        return _shipped("en")
    if isinstance(language, str):
        # A region or an encoding, as in en-GB or eo.UTF-8, makes no difference.
        code = re.split(r"[-_.@]", language.strip().lower())[0]
        if code in shipped_languages():
            return _shipped(code)
    elif isinstance(language, Catalogue):
        return language
    codes = list(shipped_languages())
    advice = f"use {', '.join(codes)}, or from Python a gettext catalogue of your own"
    message = f"there is no catalogue for the language {quote(language)}; {advice}"
    raise OnoError("bad_language", message, languages=codes)


@cache
def shipped_languages() -> tuple[str, ...]:
    return ("en", *sorted(path.parts[-3] for path in LOCALE.glob(f"*/LC_MESSAGES/{DOMAIN}.mo")))


@cache
def _shipped(code: str) -> Catalogue:
    if code == "en":
        return gettext.NullTranslations()
    return gettext.translation(DOMAIN, LOCALE, [code])


ENGLISH = Translator()
