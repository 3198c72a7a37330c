"""Witnesses and candidates, told in plain words."""

from collections.abc import Iterable

from ..common import counted, listed, quote
from ..engine import Eliminated, Game, GameOver, Played, TokensChanged, describe
from ..rules import STUCK
from .facts import Facts

_MOST_MOVES_TOLD = 8

# For a number: a phrase and its noun. For a truth value: the phrases for true and for false.
_NUMBERS = {
    "total_before": ("the total was {}", ""),
    "total": ("the total becomes {}", ""),
    "players_in": ("the game has {} in", "player"),
    "owed": ("the mover owes {}", "card"),
    "played": ("the mover has played {} this turn", "card"),
    "copies": ("the mover holds {} of that card", ""),
    "deck_size": ("the deck has {}", "card"),
    "skipped": ("the move skips {}", "player"),
    "forced": ("the move forces {} on the next player", "card"),
    "gained": ("the move earns {}", "token"),
    "lost": ("the move costs {}", "token"),
    "others_lost": ("the move costs the others {} each", "token"),
    "tokens_before": ("the mover had {}", "token"),
    "tokens": ("the mover is left with {}", "token"),
}
_TRUTHS = {
    "bust": ("it is a bust", "it is not a bust"),
    "reversed": ("play is reversed", "play is not reversed"),
    "round_ends": ("the round ends", "the round is not ended"),
    "game_ends": ("the game ends", "the game is not ended"),
    "eliminated": ("the mover is eliminated", "the mover stays in"),
    "eliminates": ("the move puts the mover out", "the move does not put the mover out"),
    "wins": ("the mover wins outright", "the mover does not win outright"),
    "picks_next": ("the mover picks who is next", "the mover does not pick who is next"),
    "turn_ends": ("the turn is cut short", "the turn is not cut short"),
    "discards_copies": ("its copies are discarded too", "its copies stay in the hand"),
}


def state(facts: Facts, names: Iterable[str]) -> str:
    """Those facts as a clause, or nothing if none of them has words."""
    wanted = set(names)
    phrases = [
        phrase.format(counted(facts[name], noun) if noun else facts[name])
        for name, (phrase, noun) in _NUMBERS.items()
        if name in wanted
    ]
    phrases += [yes if facts[name] else no for name, (yes, no) in _TRUTHS.items() if name in wanted]
    return listed(phrases)


def tell(game: Game) -> str:
    """How a game came to its last move, and what that move did."""
    table = f"With {game.players} players"
    if not game.move_number:
        return f"{table}, at the deal."
    *earlier, _ = game.moves
    if not earlier:
        lead = "at the first move"
    elif len(earlier) <= _MOST_MOVES_TOLD:
        lead = f"after {listed([quote(move) for move in earlier])}"
    else:
        rounds = game.rewind(len(earlier)).round
        lead = f"after {len(earlier)} moves" + (f", in round {rounds}" if rounds > 1 else "")
    told = [
        describe(event)
        for event in game.events()
        if event.move_number == game.move_number
        and isinstance(event, Played | TokensChanged | Eliminated | GameOver)
    ]
    return " ".join([f"{table}, {lead}:", *told])


def suspect(candidate: Facts, names: Iterable[str]) -> str:
    """A move that the prover could not rule out."""
    move = "being stuck" if candidate["card"] == STUCK else f"playing {quote(candidate['card'])}"
    return f"{move} where {state(candidate, {'total_before', *names} & candidate.keys())}"
