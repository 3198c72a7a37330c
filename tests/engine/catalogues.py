"""Brings the template and the catalogues up to date with the source, and compiles them.

Run `python -m tests.engine.catalogues` after changing a sentence or a translation.
"""

import io
from datetime import UTC, datetime

from babel.messages import Catalog, extract, mofile, pofile

from ono99core.common.languages import DOMAIN, LOCALE

TEMPLATE = LOCALE / f"{DOMAIN}.pot"
TRANSLATIONS = sorted(LOCALE.glob(f"*/LC_MESSAGES/{DOMAIN}.po"))

_KEYWORDS = {"say": (1,), "fact": (1,), "count": (1, 2), "quantity": (1, 2)}
_SOURCES = [
    LOCALE.parent / "common/languages.py",
    LOCALE.parent / "protocol/refusals.py",
    LOCALE.parent / "rules/models/outcome.py",
    *sorted(LOCALE.parent.glob("engine/*.py")),
]
_DATE = datetime(2026, 12, 25, tzinfo=UTC)  # Fixed, so that only a change of text changes a file.


def extracted():
    template = Catalog(
        project=DOMAIN,
        version="1",
        header_comment="# The sentences of events and refusals. Keep each {placeholder} as it is.",
        creation_date=_DATE,
        msgid_bugs_address="none",
        charset="utf-8",
    )
    for path in _SOURCES:
        for _, text, comments, _ in extract.extract_from_file(
            "python", path, _KEYWORDS, ["Translators:"], strip_comment_tags=True
        ):
            template.add(text, auto_comments=comments)
    return template


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def compiled(catalogue):
    data = io.BytesIO()
    mofile.write_mo(data, catalogue)
    return data.getvalue()


def write(path, catalogue):
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=100, ignore_obsolete=True)


if __name__ == "__main__":
    write(TEMPLATE, extracted())
    for path in TRANSLATIONS:
        catalogue = read(path)
        catalogue.update(extracted(), no_fuzzy_matching=True)
        write(path, catalogue)
        path.with_suffix(".mo").write_bytes(compiled(catalogue))
        for message in catalogue:
            if message.id and not (all(message.string) if message.pluralizable else message.string):
                print(f"{path.parts[-3]} lacks: {message.id!r}")
