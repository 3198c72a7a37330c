"""What the strategies promise to cover, they cover."""

import json
import random

import pytest
from hypothesis import find
from hypothesis.errors import InvalidArgument

from ono99core.rules import EFFECTS, VARIABLES, WHO, variables_read
from ono99core.verify.strategies import pick_ruleset, rulesets


def sample(size, **options):
    rng = random.Random(0)
    return [pick_ruleset(rng.randint, **options) for _ in range(size)]


def test_the_newest_format_brings_every_effect_setting_and_variable():
    found = sample(200, claims=3, format=3)
    play = json.dumps([{**rules.to_dict(), "claims": []} for rules in found])
    texts = [f'"{effect}"' for effect in EFFECTS]
    texts += [f'"who": "{who}"' for who in WHO if who != "mover"]
    texts += [
        f': "{word}"' for word in ("never", "all", "rest", "bust", "fewest", "random", "kept")
    ]
    texts += ['"teams": 2', '"teams": 3', '"reshuffle": "all"', '"refill_to": 1']
    texts += ['"limit": null', '"reshuffle": false', "lands on", "jumps over"]
    assert [text for text in texts if text not in play] == []
    assert {rules.format for rules in found} == {1, 2, 3}
    read = {name for rules in found for name in variables_read(rules)}
    assert read >= {name for name, spec in VARIABLES.items() if spec.since > 1}
    assert {n for rules in found for claim in rules.claims for n in claim.variables} == {*VARIABLES}


@pytest.mark.parametrize("format", [1, 2])
def test_an_older_format_brings_nothing_newer(format):
    assert max(rules.format for rules in sample(20, claims=2, format=format)) == format


def test_an_unknown_format_is_refused():
    with pytest.raises(InvalidArgument, match="from 1 to 3"):
        find(rulesets(format=4), bool)
