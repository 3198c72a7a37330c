"""Claims that relate quantities, rest on remainders, count cards, or need a long game.

No answer is written here: a small game is solved exactly, and a large one must give a witness.
"""

from collections import Counter

import pytest

import ono99core as ono
from ono99core.verify.facts import last_facts
from tests.verify.exact import Solved, is_telling
from tests.verify.rows import judged, row

pytestmark = pytest.mark.slow

TWO = "players: {min: 2, max: 2}\nhand_size: 1\n"
SMALL_GAMES = {
    "debts": """
total: {limit: 5}
tokens: {start: 1}
cards:
  one: {count: 3, effects: [add: 1]}
  double: {count: 1, effects: [set: 3, force: 2, end_turn]}
claims:
  doubled from 3: {always: total_before == 3, when: owed == 2}
  second card from 4: {always: total_before == 4, when: played == 1}
  second card makes 5: {always: total == 5, when: played == 1}
  a token for each bust: {always: tokens + busts == 1, when: not eliminated}
  a round for each bust: {always: busts <= round}
  three rounds: {always: round <= 3}
  two rounds: {always: round <= 2}
  out on the second bust: {always: eliminated == (bust and busts == 2)}
""",
    "remainders": """
total: {limit: 70}
bust: {effects: [end_game]}
cards:
  quarter: {count: 3, effects: [add: 25]}
  odd: {count: 1, effects: [set: 24]}
claims:
  two remainders: {always: "total % 25 in [0, 24]"}
  one remainder: {always: total % 25 == 0}
  after the odd card: {always: total_before % 25 == 24, when: last_card == 'odd'}
  never on a multiple of 7 but 49: {never: total lands on multiples of 7 and total != 49}
""",
    "odd cards": """
total: {limit: 200}
bust: {effects: [end_game]}
cards:
  small: {count: 2, effects: [add: 15]}
  large: {count: 2, effects: [add: 41]}
claims:
  parity: {always: (total_before - cards_laid) % 2 == 0}
  by 26s: {always: (total_before - 15 * cards_laid) % 26 == 0}
  at least 15 a card: {always: total_before >= 15 * cards_laid}
  at most 41 a card: {always: total_before <= 41 * cards_laid}
  at most 40 a card: {always: total_before <= 40 * cards_laid}
""",
    "short rounds": """
total: {limit: 1000}
cards:
  one: {count: 2, effects: [add: 1]}
  back: {count: 1, effects: [add: -4]}
  end: {count: 6, effects: [end_round]}
claims:
  each card once: {never: total > 2}
  both ones: {never: total == 2}
  one way back: {never: total < -4}
  no back on a back: {never: card == 'back' and last_card == 'back'}
  three cards at most: {always: cards_laid <= 3}
""",
    "one deal": """
reshuffle: false
total: {limit: 50}
points: {rounds: 1}
cards:
  double: {count: 2, effects: [force: owed + 1, end_turn]}
  prize: {count: 2, effects: [score: 3, add: 7]}
  blank: {count: 1, effects: []}
claims:
  two doubles make three: {always: owed <= 3}
  two doubles make two: {always: owed <= 2}
  two prizes: {always: points <= 6}
  points by threes: {always: points % 3 == 0}
  points come with the total: {always: 7 * points <= 3 * total}
  a tie: {possible: winners == 2}
""",
    "passing tokens": """
total: {limit: 2}
tokens: {start: 2, eliminated: at_zero}
bust: {effects: [lose: 1, {gain: 1, who: next}, set: 0]}
cards:
  one: {count: 2, effects: [add: 1]}
  turn: {count: 1, effects: [reverse]}
claims:
  tokens are kept: {always: tokens_in_play == 4}
  no more than all: {always: tokens <= 4}
  no more than at first: {always: tokens <= 2}
  the turn alternates: {always: next_player == 1, when: not game_over}
""",
}
LONG_GAMES = """
extends: classic
cards:
  prize: {count: 1, effects: [gain: 1]}
claims:
  a hoard: {never: tokens > 12}
  far down: {never: total < -300}
  a long game: {never: round > 20}
  a long round: {never: cards_laid > 150}
  many busts: {never: busts > 6}
  a rich table: {never: tokens_in_play > 30}
  a late double: {never: card == 'double' and total_before == -55 and round == 3}
  the last two of eight: {possible: round > 24 and players_in == 2}
"""


def verdicts_and_answers(name):
    rules = ono.parse_rules(LONG_GAMES if name == "long" else TWO + SMALL_GAMES[name])
    solved = None if name == "long" else Solved(rules, most=5_000)
    assert solved is None or solved.is_whole
    report, found = judged(rules, effort=20_000 if solved else 360_000), {}
    for claim in rules.claims:
        result = row(report, claim.name)
        moves = solved.facts if solved else [last_facts(result.witness)] if result.witness else []
        is_told = any(is_telling(rules, claim, move) for move in moves)
        answer = "proved" if is_told == bool(claim.possible) else "refuted"
        found[claim.name] = (result.verdict, answer if solved or is_told else None)
    return found


def test_no_verdict_is_wrong_and_at_most_one_in_ten_is_undecided():
    found = {c: v for name in (*SMALL_GAMES, "long") for c, v in verdicts_and_answers(name).items()}
    for claim, (verdict, answer) in found.items():
        assert verdict in (answer, "unknown"), claim
    verdicts = Counter(verdict for verdict, _ in found.values())
    assert verdicts.total() == 40
    assert verdicts["unknown"] <= 4, [c for c, (v, _) in found.items() if v == "unknown"]
    assert min(verdicts["proved"], verdicts["refuted"]) >= 12
