"""The editor's reference to the language: every key, effect, variable and operator."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from nicegui import html, ui

from ...common import listed
from ...rules import EFFECTS
from .vocabulary import EFFECT, TOP, Key, vocabulary

_HOW_TO_WRITE = (
    "Each line is a key, a colon, a space and a value. What belongs to a key goes under it, "
    "indented: Enter does that for you, and Enter again steps back out. A # starts a comment. "
    "Ctrl+Space lists what may be written at the cursor."
)
_EXAMPLE = """\
cards:
  frog:
    count: 2
    effects:
      - add: 5
      - if: total > 50
        then: [skip: 1]"""

# A heading, and under it each word with its meaning.
Part = tuple[str, list[tuple[str, str]]]


class Reference(ui.element, component="static/reference.js"):
    """One element, however many words the language has, since every open editor holds one."""

    def __init__(self) -> None:
        super().__init__()
        self.props["parts"] = parts()


def show_reference() -> None:
    html.p(_HOW_TO_WRITE)
    html.pre(_EXAMPLE).classes("sample")
    Reference()


@cache
def parts() -> list[Part]:
    words = vocabulary()
    shapes = words["shapes"]
    found: list[Part] = [("Settings", list(_rows(shapes[TOP])))]
    for key in shapes[TOP]:
        if key["is_named"] and key["shape"]:
            found.append((f"Each of the {key['name']}", list(_rows(shapes[key["shape"]]))))
    found.append(("Effects", list(_rows(shapes[EFFECT]))))
    found.append(("Operators", [(each["name"], each["about"]) for each in words["operators"]]))
    widest_first = sorted(words["variables"], key=lambda v: (-len(v["sections"]), v["sections"]))
    for sections, variables in groupby(widest_first, lambda variable: variable["sections"]):
        rows = [(variable["name"], variable["about"]) for variable in variables]
        found.append((f"Variables under {listed(sections)}", rows))
    return found


def _rows(keys: Iterable[Key], within: str = "") -> Iterator[tuple[str, str]]:
    for key in keys:
        name, about = key["name"], key["about"]
        if any(word not in about for word in key["words"]):
            lead = "It is" if len(key["words"]) > 1 else "It may also be"
            about += f" {lead} {listed(key['words'], 'or')}."
        if key["default"] and "default" not in about:
            about += f" By default: {key['default']}."
        takes_amount = key["is_expression"] and name in EFFECTS
        yield f"{within}{name}{': N' * takes_amount}", about
        if key["shape"] and not key["is_list"] and not key["is_named"]:
            yield from _rows(vocabulary()["shapes"][key["shape"]], f"{name} ▸ ")
