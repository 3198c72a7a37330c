"""Classic, and variants of it that are each large in one way."""


def _cards(kinds: int, count: int) -> str:
    effects = ("", ", reverse", "", ", skip: 1", "")
    lines = (
        f"  n{n}: {{count: {count}, effects: [add: {n % 29 - 4}{effects[n % 5]}]}}\n"
        for n in range(kinds)
    )
    return "cards:\n" + "".join(lines)


_CHANGES = {
    "classic": "",
    "wide": "cards: {dial: {count: 5, choices: {min: -399, max: 600}, effects: [add: choice]}}\n",
    "many": "total: {limit: 1200}\nplayers: {max: 12}\n" + _cards(170, 3),
    "high": "total: {limit: 20000}\n",
    "long": "after_card:\n"
    + "".join(f"  - {{if: total == {7 + 3 * n}, then: [add: {n % 3 - 1}]}}\n" for n in range(30)),
    "crowd": "players: {max: 50}\ncards: {5: {count: 220}}\n",
    "largest": "players: {max: 50}\nhand_size: 100\ntotal: {limit: 1000000}\n" + _cards(186, 53),
}
_CLAIM = "claims: {a hold is safe: {never: bust, when: card == 'hold'}}\n"


def text_of(name: str) -> str:
    return f"extends: classic\nname: {name}\n{_CHANGES[name]}{_CLAIM}"
