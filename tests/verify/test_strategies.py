"""What the strategies promise to cover, they cover."""

import json
import random

import pytest
from hypothesis import find, given
from hypothesis.errors import InvalidArgument

from ono99core.rules import EFFECTS, VARIABLES, WHO, variables_read
from ono99core.verify.strategies import pick_ruleset, rulesets


def sample(size, **options):
    rng = random.Random(0)
    return [pick_ruleset(rng.randint, **options) for _ in range(size)]


def test_format_2_brings_every_effect_setting_and_variable():
    found = sample(200, claims=3, format=2)
    play = json.dumps([{**rules.to_dict(), "claims": []} for rules in found])
    texts = [f'"{effect}"' for effect in EFFECTS]
    texts += [f'"who": "{who}"' for who in WHO if who != "mover"]
    texts += [f': "{word}"' for word in ("never", "all", "rest", "bust", "fewest")]
    texts += ['"limit": null', '"reshuffle": false', "lands on", "jumps over"]
    assert [text for text in texts if text not in play] == []
    assert {rules.format for rules in found} == {1, 2}
    read = {name for rules in found for name in variables_read(rules)}
    assert read >= {name for name, spec in VARIABLES.items() if spec.since == 2}
    assert {n for rules in found for claim in rules.claims for n in claim.variables} == {*VARIABLES}


@given(rulesets(claims=2, format=1))
def test_format_1_has_nothing_that_an_engine_for_it_would_refuse(rules):
    assert rules.format == 1
    assert not any(claim.is_new for claim in rules.claims)


def test_format_1_brings_claims_about_the_table_if_asked():
    found = sample(20, claims=2, format=1, table_claims=True)
    assert {rules.format for rules in found} == {1}
    assert any(claim.is_new for rules in found for claim in rules.claims)


def test_an_unknown_format_is_refused():
    with pytest.raises(InvalidArgument, match="1 or 2"):
        find(rulesets(format=3), bool)
