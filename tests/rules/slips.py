"""Every missing space, unpaired bracket and wrong indent in a shipped file.

`python -m tests.rules.slips GAME...` tries them all, which takes a minute or so for each game.
"""

import re
import sys
from typing import NamedTuple

import ono99core as ono
from ono99core.rules.reading.lines import typed_lines

BRACKETS = "[]{}"
# A card's or a claim's name, where it is given; or prose.
WORDS = re.compile(r"^  (?! |-\s)(.*?):(?: |$)|\b(?:name|description|say): ([^#]*)")


class Slip(NamedTuple):
    game: str
    number: int
    line: str

    @property
    def text(self):
        lines = ono.shipped_rulesets()[self.game].read_text("utf-8").split("\n")
        return "\n".join([*lines[: self.number - 1], self.line, *lines[self.number :]])


def slips_in(game):
    section = ""
    for index, line in typed_lines(ono.shipped_rulesets()[game].read_text("utf-8").split("\n")):
        section = line.partition(":")[0] if line[:1].isalpha() else section
        for slipped in dict.fromkeys(_slips_of(line, section in ("cards", "claims"))):
            yield Slip(game, index + 1, slipped)


def _slips_of(line, has_names):
    yield "  " + line
    if line.startswith("  "):
        yield line[2:]
    words = [m.span(m.lastindex) for m in WORDS.finditer(line) if has_names or m.lastindex == 2]
    for place in range(len(line.partition(" #")[0]) + 1):
        is_needed = line[place : place + 1] in BRACKETS or line[place - 1 : place + 1] == ": "
        if is_needed and not any(a <= place < b for a, b in words):
            yield line[:place] + line[place + 1 :]
        if not any(a <= place <= b for a, b in words):
            yield from (line[:place] + mark + line[place:] for mark in BRACKETS)


def play_of(rules):
    """The ruleset less its prose, and less how its expressions are spaced."""

    def bare(value):
        if isinstance(value, dict):
            return {k: bare(v) for k, v in value.items() if k not in ("description", "say")}
        if isinstance(value, list):
            return list(map(bare, value))
        return value.replace(" ", "") if isinstance(value, str) else value

    return bare({**rules.to_dict(), "name": "", "claims": []})


def fault_of(slip):
    """What is wrong with how the reader takes the slip, if anything is."""
    try:
        rules = ono.parse_rules(slip.text)
    except ono.RulesError as error:
        first = min(error.problems, key=lambda each: each.code != "swallowed_lines")
    else:
        is_same = play_of(rules) == play_of(ono.load_rules(slip.game))
        return None if is_same else "it is misread in silence"
    if first.line != slip.number and not re.search(rf"\bline {slip.number}\b", first.message):
        return f"it is blamed on another line: {first}"
    if first.fix is None:
        return f"its advice cannot be applied: {first}" if "; write " in first.message else None
    try:
        ono.parse_rules(first.fix.apply(slip.text))
    except ono.RulesError as error:
        if any(each.line == first.line for each in error.problems):
            return f"its advice does not mend it: {first}"
    return None


if __name__ == "__main__":
    slips = [slip for game in sys.argv[1:] or ono.shipped_rulesets() for slip in slips_in(game)]
    faults = [f"{slip}: {fault}" for slip in slips if (fault := fault_of(slip))]
    print(*faults, f"{len(faults)} faults in {len(slips)} slips", sep="\n")
    sys.exit(bool(faults))
