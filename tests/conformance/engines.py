"""The example JavaScript engines, and the bugs and house choices that the tests plant in them."""

import os
import shutil
from typing import NamedTuple

import pytest

from tests.support import ROOT


class Bug(NamedTuple):
    """One substitution in the engine's source, and the clause of specs/ that it breaks."""

    name: str
    clause: str
    old: str
    new: str


ADD = "this.total += Number(card);"
HOLD = 'case "hold": // C7'
REVERSE = "if (this.playersIn.length > 2) this.direction *= -1;"
DOUBLE = "this.nextOwes = 2;"
NINETY_NINE = "this.total = LIMIT;"
BUSTS = "if (this.total > LIMIT)"
DRAW = "hand.push(this.draw());"
RESHUFFLE = "if (this.stock.length === 0) this.reshuffle();"
LOSE_TOKEN = "if (this.tokens[seat] > 0) this.tokens[seat] -= 1;"
ELIMINATE = "else this.playersIn = this.playersIn.filter((other) => other !== seat); // C15"
NEXT_STARTER = "this.starter = this.nextPlayer(this.starter, CLOCKWISE); // R7"
RESET_DEBT = "this.owed = this.nextOwes = 1;"
CHECK_TURN = 'if (seat !== this.turn) throw new IllegalMove("It is not your turn.");'
NOT_HELD = 'throw new IllegalMove("You do not hold that card.");'
SKIP_OPPONENT = "this.turn = this.nextPlayer(this.turn, this.direction);"

# Each of these breaks a rule of the game, so a case must say `failed`.
BROKEN_RULES = [
    Bug("exactly 99 busts", "C12", BUSTS, "if (this.total >= LIMIT)"),
    Bug("100 is safe", "C12", BUSTS, "if (this.total > LIMIT + 1)"),
    *(
        Bug(f"a {n} adds {n + 1}", "C5", ADD, f'{ADD} if (card === "{n}") this.total += 1;')
        for n in range(2, 11)
    ),
    Bug("a -10 adds 10", "C6", ADD, "this.total += Math.abs(Number(card));"),
    Bug("a -10 does nothing", "C6", ADD, "this.total += Math.max(0, Number(card));"),
    Bug("a hold clears the total", "C7", HOLD, 'case "hold": this.total = 0;'),
    Bug("a reverse adds 1", "C8", REVERSE, f"{REVERSE} this.total += 1;"),
    Bug("a double doubles the total", "C10", DOUBLE, f"{DOUBLE} this.total *= 2;"),
    Bug("a 99 adds 99", "C11", NINETY_NINE, "this.total += LIMIT;"),
    Bug("a 99 does nothing", "C11", NINETY_NINE, ""),
    # Reverse, and the order of play
    Bug("a reverse needs four players", "C8", "playersIn.length > 2", "playersIn.length > 3"),
    Bug("a reverse never turns back", "C8", "this.direction *= -1;", "this.direction = -1;"),
    Bug(
        "a reverse skips the opponent, as in UNO", "C9", REVERSE, f"{REVERSE} else {SKIP_OPPONENT}"
    ),
    Bug(
        "a reverse skips the opponent once a larger table is down to two",
        "C9",
        REVERSE,
        f"{REVERSE} else if (this.hands.length > 2) {SKIP_OPPONENT}",
    ),
    Bug("a reverse flips the direction with two players", "C9", REVERSE, "this.direction *= -1;"),
    Bug(
        "a reverse flips the direction once a larger table is down to two",
        "C9",
        "this.playersIn.length > 2",
        "this.hands.length > 2",
    ),
    Bug("the turn goes below seat 0", "C4", "(from + direction + seats)", "(from + direction)"),
    # Double
    Bug("a double asks for one card", "C10", DOUBLE, ""),
    Bug(
        "a debt is never cleared", "C10", "this.nextOwes;\n    this.nextOwes = 1;", "this.nextOwes;"
    ),
    Bug("a debt of two draws one card", "C10", DRAW, f"if (this.owed === 1) {DRAW}"),
    Bug("a bust on the first of two is missed", "C14", BUSTS, f"{BUSTS[:-1]} && this.owed === 1)"),
    Bug("the second card is demanded after a bust", "C14", RESET_DEBT, "this.nextOwes = 1;"),
    Bug(
        "the second card is demanded before the bust is counted",
        "C14",
        f"{BUSTS} return",
        "this.doomed ||= this.total > LIMIT; if (this.doomed && this.owed === 1) return",
    ),
    # Busts and eliminations
    Bug("a bust is free", "C13", "this.tokens[seat] -= 1;", ";"),
    Bug(
        "the next player pays for a bust",
        "C13",
        "this.bust(seat)",
        "this.bust(this.nextPlayer(seat, this.direction))",
    ),
    Bug("the total outlives the round", "C14", "this.total = 0;", ""),
    Bug("the discards are left out of a deal", "C14", ", ...this.discards]", "]"),
    Bug(
        "out on the third bust", "C15", LOSE_TOKEN, "if (this.tokens[seat] && --this.tokens[seat]);"
    ),
    Bug("tokens go below 0", "C15", LOSE_TOKEN, "if (this.tokens[seat]-- > 0);"),
    Bug(
        "the eliminated are dealt in", "C16", "seat of this.playersIn", "seat of this.hands.keys()"
    ),
    Bug("the eliminated get the turn", "C16", "this.playersIn.includes(seat) ?", "true ?"),
    Bug(
        "only one eliminated seat is passed over",
        "C16",
        ": this.nextPlayer(seat, direction)",
        ": (seat + direction + seats) % seats",
    ),
    Bug(
        "the turn's index is out of range after an elimination",
        "C16",
        ELIMINATE,
        """else {
          const index = this.playersIn.indexOf(seat);
          this.playersIn.splice(index, 1);
          if (index === this.playersIn.length) {
            this.starter = this.playersIn[index];
            return this.over || this.deal();
          }
        }""",
    ),
    Bug(
        "the next player is worked out before the token is taken",
        "C16",
        f"{LOSE_TOKEN} // C13\n    {ELIMINATE}\n    {NEXT_STARTER}",
        f"{NEXT_STARTER}\n{LOSE_TOKEN}\n{ELIMINATE}",
    ),
    Bug(
        "the first elimination ends the game",
        "C17",
        "this.playersIn.length === 1",
        "this.playersIn.length < this.hands.length",
    ),
    Bug("the loser wins", "C17", "over ? game.playersIn", "over ? [game.turn]"),
    Bug("play goes on after the game", "C17", "if (this.over) throw", "if (false) throw"),
    # Drawing
    Bug("nobody draws", "C3", DRAW, ""),
    Bug("the bottom card is drawn", "C3", "this.stock.shift()", "this.stock.pop()"),
    Bug("a card goes under the discards", "C3", "discards.push(card)", "discards.unshift(card)"),
    Bug(
        "every copy of a card leaves the hand",
        "C3",
        "hand.splice(hand.indexOf(card), 1);",
        "while (hand.includes(card)) hand.splice(hand.indexOf(card), 1);",
    ),
    Bug(
        "a reshuffle duplicates the discards",
        "C1",
        "this.discards = [top];",
        "this.discards.push(top);",
    ),
    Bug("a reshuffle duplicates the top card", "C1", "discards.pop()", "discards.at(-1)"),
    Bug("an empty stock deals a card that does not exist", "C1", RESHUFFLE, ""),
    # Illegal moves
    Bug("anyone may move", "C18", CHECK_TURN, ""),
    Bug("a card that is not held may be played", "C18", NOT_HELD, "hand[0] = card;"),
    Bug("a refused card costs the turn", "C18", NOT_HELD, f"{{ this.passTurn(); {NOT_HELD} }}"),
    Bug(
        "a move out of turn is refused after it takes effect",
        "C18",
        CHECK_TURN,
        f"if (seat !== this.turn) this.takeEffect(card); {CHECK_TURN}",
    ),
    Bug("an illegal move gets another code", "P4", "IllegalMove ? 1", "IllegalMove ? -32602"),
]

# Each of these decides an open point in another way, so cases say `differs` and none `failed`.
OTHER_RULINGS = [
    Bug("the total stops at 0", "R1", ADD, "this.total = Math.max(0, this.total + Number(card));"),
    Bug(
        "a hold passes a debt on",
        "R2",
        HOLD,
        'case "hold": if (this.owed === 2) [this.owed, this.nextOwes] = [1, 2];',
    ),
    Bug(
        "a reverse sends a debt back",
        "R2",
        REVERSE,
        f"{REVERSE} if (this.owed === 2) [this.owed, this.nextOwes] = [1, 2];",
    ),
    Bug("debts add up", "R3", DOUBLE, "this.nextOwes += 1;"),
    Bug(
        "a reshuffle takes the top discard",
        "R4",
        RESHUFFLE,
        "if (this.stock.length === 0) this.stock = shuffled(this.discards.splice(0));",
    ),
    Bug(
        "the stock is refilled as soon as it is empty",
        "R4",
        DRAW,
        f"{DRAW} {RESHUFFLE}",
    ),
    Bug(
        "a reshuffle never happens, and hands shrink",
        "R4",
        DRAW,
        f"if (this.stock.length > 0) {DRAW}",
    ),
    Bug(
        "both cards are drawn after the second is played",
        "R5",
        DRAW,
        f"while (this.owed === 1 && hand.length < HAND_SIZE) {DRAW}",
    ),
    Bug(
        "nobody may choose to bust",
        "R6",
        "const hand = this.hands[seat];",
        """const hand = this.hands[seat];
        const busts = (card) => card !== "99" && this.total + Number(card) > LIMIT;
        if (card === "stuck" && hand.every(busts)) return this.bust(seat);
        if (busts(card)) throw new IllegalMove("That card would bust.");""",
    ),
    Bug(
        "the player after the one who bust starts",
        "R7",
        "this.nextPlayer(this.starter,",
        "this.nextPlayer(seat,",
    ),
    Bug("the direction outlives the round", "R8", "this.direction = CLOCKWISE;", ""),
]


# Each of these is a way to write a program that keeps the rules, or that the adapter can excuse.
HABITS = [
    Bug(
        "a finished game shows nothing",
        "C17",
        "const { hands, stock,",
        "if (game.over) return { over: true, winners: game.playersIn, players_in: game.playersIn };"
        "const { hands, stock,",
    ),
    Bug(
        "anyone starts",
        "R7",
        "this.turn = this.starter;",
        "this.turn = this.starter = shuffled(this.playersIn)[0];",
    ),
    Bug(
        "only the top discard is shown",
        "C1",
        "hands, stock, discards, total, tokens, direction, owed, over,\n",
        "hands, stock, discards: discards.slice(-1), total, tokens, direction, owed, over,\n",
    ),
]

BUGS = {bug.name: bug for bug in (*BROKEN_RULES, *OTHER_RULINGS, *HABITS)}
FLOOR, LIMIT_98 = "the total stops at 0", "exactly 99 busts"
COUNTS_SEATS = "a reverse flips the direction once a larger table is down to two"
KEEPS_DIRECTION = "the direction outlives the round"
OUT_EARLY = "out on the third bust"


def source_with(*bugs, game="classic"):
    """Each bug is a name in `BUGS`, or the text to replace and its replacement."""
    source = (ROOT / "docs" / "examples" / f"{game}-engine.js").read_text(encoding="utf-8")
    for bug in bugs:
        old, new = BUGS[bug][-2:] if isinstance(bug, str) else bug[-2:]
        assert source.count(old) == 1, f"{old!r} must be in the engine exactly once"
        source = source.replace(old, new)
    return source


def node():
    """The command that runs a script, with `Math.random` seeded so that every run is the same."""
    if shutil.which("node") is None:
        if "CI" in os.environ:
            pytest.fail("node is not on PATH, and CI must run the JavaScript engines")
        pytest.skip("node is not on PATH")
    return ["node", "--random-seed=1"]
