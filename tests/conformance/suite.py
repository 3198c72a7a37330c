"""The shipped cases, loaded once, and programs to run them on."""

import random
from functools import cache
from unittest import mock

from hypothesis import strategies as st

from ono99core import parse_rules
from ono99core.conformance import generate_cases, load_cases, select_cases
from ono99core.conformance.generate import explore
from ono99core.protocol import Server

PLAY = {"play": {"seat": 0, "card": "9"}}
CASE = {
    "name": "nine",
    "position": {"total": 90, "hands": [["9"], None]},
    "steps": [{**PLAY, "expect": {"total": 99}}],
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=6,
)


@cache
def shipped():
    return tuple(load_cases())


def basic():
    """The shipped cases that a program for classic with three methods is sent."""
    return [case for case in shipped() if case.rules_source == "classic" and not case.needs]


@cache
def generated(name, work=explore._MOST_WORK):
    """Give less `work` where a goal is impossible or hard to meet, and not what is tested."""
    with mock.patch.object(explore, "_MOST_WORK", work):
        return generate_cases(name)


def with_three_methods(name, rules, change=lambda state: state, features=()):
    """This engine as a program that knows one game by name, and has its own shuffle."""
    server, rng, resolved = Server(), random.Random(1), rules.to_dict()

    def call(method, params):
        if method == "hello":
            return {"protocol": 1, "rulesets": [name], "features": list(features)}
        if method == "setup":
            assert params["ruleset"] == name
            params = {**params, "ruleset": resolved, "seed": rng.randrange(10**6)}
        result = server.call(method, params)
        return change(result) if method == "play" else result

    return call


def recording(call, sent):
    def noted(method, params):
        sent.append((method, params))
        return call(method, params)

    return noted


@cache
def named(*names):
    return select_cases(shipped(), names=names)


def served_as_classic(changes):
    """This engine with every feature, playing a variant under the name "classic"."""
    variant, server = parse_rules(f"extends: classic\n{changes}").to_dict(), Server()

    def call(method, params):
        is_classic = params.get("ruleset") == "classic"
        return server.call(method, {**params, "ruleset": variant} if is_classic else params)

    return call


def tampered(method, change):
    """This engine, with each result of one method passed through `change`."""
    server = Server()

    def call(name, params):
        result = server.call(name, params)
        return change(result) if name == method else result

    return call
