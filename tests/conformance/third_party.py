"""Someone else's O'NO 99: rules in code, its own shuffle, and only the three basic methods.

Each quirk decides a ruling in another way, or is a bug. Run as a script, it serves the protocol.
"""

import json
import random
import sys

COUNTS = {**dict.fromkeys("23456789", 3), "10": 10, "-10": 4, "hold": 4, "reverse": 6}
DECK = [card for card, count in {**COUNTS, "double": 2, "99": 4}.items() for _ in range(count)]
FIELDS = (
    "hands",
    "stock",
    "discards",
    "total",
    "tokens",
    "players_in",
    "turn",
    "direction",
    "owed",
)


class Refused(Exception):
    pass


class Engine:
    def __init__(self, *quirks):
        self.quirks, self.rng = set(quirks), random.Random(1)

    def hello(self):
        return {"protocol": 1, "rulesets": ["classic"], "features": []}

    def setup(self, ruleset, position):
        for field in FIELDS:
            setattr(self, field, position[field])
        self.opener, self.debt = self.turn, 1
        return self.state()

    def state(self):
        if len(self.players_in) == 1 and "bare_ending" in self.quirks:
            return {"over": True, "winners": self.players_in, "players_in": self.players_in}
        over = len(self.players_in) == 1
        state = {field: getattr(self, field) for field in FIELDS}
        state["hands"] = [self.rng.sample(hand, len(hand)) for hand in self.hands]
        return {**state, "over": over, "winners": self.players_in if over else []}

    def play(self, seat, card):
        if len(self.players_in) == 1 or (seat != self.turn and "any_seat" not in self.quirks):
            raise Refused
        hand, limit = self.hands[self.turn], 98 if "limit_98" in self.quirks else 99
        if "must_play_safe" in self.quirks:
            has_safe_card = any(self.total_after(each) <= limit for each in hand)
            if has_safe_card and card in hand and self.total_after(card) > limit:
                raise Refused
        if card not in hand:
            raise Refused
        hand.remove(card)
        self.discards.append(card)
        self.total = self.total_after(card)
        if self.total > limit and not ("late_bust" in self.quirks and self.owed == 2):
            self.bust()
        else:
            self.go_on(card)
        return self.state()

    def total_after(self, card):
        total = 99 if card == "99" else self.total + (0 if card.isalpha() else int(card))
        return max(total, 0) if "floor" in self.quirks else total

    def go_on(self, card):
        many = len(self.players_in if "counts_seats" not in self.quirks else self.hands) > 2
        if card == "reverse" and many:
            self.direction *= -1
        if card == "double":
            self.debt = self.owed + 2 if self.owed > 1 and "doubles_stack" in self.quirks else 2
        if card in ("hold", "reverse") and self.owed == 2 and "debt_passes" in self.quirks:
            self.owed, self.debt = 1, 2
        self.owed -= 1
        if not self.owed or "draws_late" not in self.quirks:
            self.refill(self.hands[self.turn])
        if not self.owed:
            if many or card != "reverse" or "reverse_skips" not in self.quirks:
                self.turn = self.after(self.turn, self.direction)
            self.owed, self.debt = self.debt, 1

    def refill(self, hand):
        while len(hand) < 4:
            if not self.stock and "no_reshuffle" in self.quirks:
                return
            self.reshuffle()
            hand.append(self.stock.pop(-1 if "draws_bottom" in self.quirks else 0))
        if "eager_reshuffle" in self.quirks:
            self.reshuffle()

    def reshuffle(self):
        if not self.stock:
            under = self.discards if "copies_top" in self.quirks else self.discards[:-1]
            self.stock, self.discards = self.rng.sample(under, len(under)), self.discards[-1:]

    def bust(self):
        loser, early = self.turn, self.after(self.opener, 1)
        if self.tokens[loser] <= ("out_on_third" in self.quirks):
            self.players_in.remove(loser)
            self.hands[loser] = []
        self.tokens[loser] = max(self.tokens[loser] - 1, 0)
        if len(self.players_in) == 1:
            return
        deck = self.rng.sample(DECK, len(DECK))
        dealt_to = range(len(self.hands)) if "deals_to_all" in self.quirks else self.players_in
        for seat in dealt_to:
            self.hands[seat], deck = deck[:4], deck[4:]
        self.stock, self.discards, self.total, self.owed, self.debt = deck, [], 0, 1, 1
        self.direction = self.direction if "keeps_direction" in self.quirks else 1
        self.opener = self.after(loser - 1 if "loser_opens" in self.quirks else self.opener, 1)
        self.turn = self.opener = early if "next_too_early" in self.quirks else self.opener

    def after(self, seat, direction):
        seats = ((seat + direction * step) % len(self.hands) for step in range(1, 10))
        return next(each for each in seats if each in self.players_in)


def respond(engine, line):
    request = json.loads(line)
    try:
        answer = {"result": getattr(engine, request["method"])(**request["params"])}
    except Refused:
        answer = {"error": {"code": 1, "message": "illegal"}}
    return json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer})


if __name__ == "__main__":
    served = Engine(*sys.argv[1:])
    for received in sys.stdin:
        print(respond(served, received), flush=True)
