"""Puts the engine's sentences into a language, through a gettext catalogue."""

import gettext
import io
import re
import struct
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol, runtime_checkable

from .errors import OnoError
from .files import file_error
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
    if isinstance(language, (gettext.NullTranslations, Catalogue)):  # The first test is quicker.
        return language
    return find_catalogue(language, {})


def find_catalogue(code: object, added: Mapping[str, Catalogue]) -> Catalogue:
    """The added or shipped catalogue for a code such as `pt-BR`, or else one for its language."""
    options = {_parts(name): catalogue for name, catalogue in added.items()}
    wanted = _parts(code) if isinstance(code, str) else ("",)
    for parts in sorted(options, key=lambda parts: (parts[:2] != wanted[:2], len(parts))):
        if parts[0] == wanted[0]:
            return options[parts]
    if wanted[0] in shipped_languages():
        return _shipped(wanted[0])
    codes = list(dict.fromkeys([*shipped_languages(), *added]))
    advice = f"use {', '.join(codes)}, or add a gettext catalogue of your own"
    message = f"there is no catalogue for the language {quote(code)}; {advice}"
    raise OnoError("bad_language", message, languages=codes)


def _parts(code: str) -> tuple[str, ...]:
    """The language, then any region and encoding, as in en-GB or eo_US.UTF-8."""
    return tuple(re.split(r"[-_.@]", code.strip().lower()))


def read_catalogue(path: Path) -> tuple[str, Catalogue]:
    """The code of a compiled catalogue's language, and the catalogue."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise file_error("read", path, error) from None
    try:
        catalogue = gettext.GNUTranslations(io.BytesIO(data))
    except (OSError, ValueError, LookupError, struct.error):
        advice = "make one from a .po file with: msgfmt --check --output-file NAME.mo NAME.po"
        raise OnoError("bad_language", f"{path} is not a compiled catalogue; {advice}") from None
    if not (code := catalogue.info().get("language")):
        advice = 'add a line such as "Language: es\\n" to the head of its .po file, and compile it'
        raise OnoError("bad_language", f"{path} does not name its language; {advice}")
    return code, catalogue


@cache
def shipped_languages() -> tuple[str, ...]:
    return ("en", *sorted(path.parts[-3] for path in LOCALE.glob(f"*/LC_MESSAGES/{DOMAIN}.mo")))


@cache
def _shipped(code: str) -> Catalogue:
    if code == "en":
        return gettext.NullTranslations()
    return gettext.translation(DOMAIN, LOCALE, [code])


ENGLISH = Translator()
