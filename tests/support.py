"""Short ways to set a scene."""

import random
import re
import textwrap
from pathlib import Path

import pytest

import ono99core as ono
from ono99core.common.compiled import why_not_compiled

ROOT = Path(__file__).parent.parent
CLASSIC = ono.load_rules("classic")
needs_compiled = pytest.mark.skipif(bool(why_not_compiled()), reason="the core is not compiled")


def variant(text, parent="classic"):
    return ono.parse_rules(f"extends: {parent}\n{textwrap.dedent(text)}")


def with_card(effects, more="", **keys):
    """Classic with four of a card `x`."""
    extra = "".join(f", {key}: {value}" for key, value in keys.items())
    return variant(f"cards:\n  x: {{count: 4, effects: {effects}{extra}}}\n{more}")


def at(rules, hands, seed=0, shuffles=None, **position):
    """`hands` is text such as "9 hold / 2 / -", where a dash is a player who is out."""
    cards = [[] if hand.strip() == "-" else hand.split() for hand in hands.split("/")]
    players_in = [seat for seat, hand in enumerate(cards) if hand]
    position = {"hands": cards, "players_in": players_in, **position}
    return ono.Game.at(rules, position, seed, shuffles=shuffles)


def after(game, *moves):
    for move in moves:
        game.play(move, ono.REFEREE)
    return game


def play_on(game, seed=0, moves=2000):
    rng = random.Random(seed)
    for _ in range(moves):
        if not game.over:
            game.play(rng.choice(game.legal_moves()))
    return game


def problems(text):
    with pytest.raises(ono.RulesError) as refusal:
        ono.parse_rules(textwrap.dedent(text) if isinstance(text, str) else text)
    return refusal.value.problems


def refusal(call, *arguments, **keywords):
    with pytest.raises(ono.OnoError) as caught:
        call(*arguments, **keywords)
    return caught.value


def blocks(page):
    """The kind and the text of each fenced block of a Markdown page."""
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"))


def named_files(found):
    names = ((re.match(r"# ([\w-]+\.(?:yaml|py))\n", text), text) for _, text in found)
    return {name[1]: text for name, text in names if name}
