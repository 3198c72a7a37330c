import gettext
import io
import pickle
from string import Formatter

import pytest
from babel.messages import Catalog

import ono99core as ono
from tests.engine import catalogues
from tests.support import CLASSIC, after, at, refusal

STALE = "run python -m tests.engine.catalogues"


def texts(catalogue):
    return {message.id for message in catalogue if message.id}


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def own_catalogue(locale, entries):
    catalogue = Catalog(locale, fuzzy=False)
    for english, translated in entries.items():
        catalogue.add(english, translated)
    return gettext.GNUTranslations(io.BytesIO(catalogues.compiled(catalogue)))


def test_the_template_has_every_sentence_of_the_source():
    assert texts(catalogues.read(catalogues.TEMPLATE)) == texts(catalogues.extracted()), STALE


@pytest.mark.parametrize("path", catalogues.TRANSLATIONS, ids=lambda path: path.parts[-3])
def test_a_shipped_catalogue_is_complete_and_compiled_with_the_right_placeholders(path):
    catalogue = catalogues.read(path)
    assert texts(catalogue) == texts(catalogues.read(catalogues.TEMPLATE)), STALE
    with path.with_suffix(".mo").open("rb") as file:
        shipped = gettext.GNUTranslations(file)
    for message in (each for each in catalogue if each.id):
        if message.pluralizable:
            english, forms = message.id[0], message.string
            assert {shipped.ngettext(*message.id, n) for n in range(200)} == set(forms), STALE
        else:
            english, forms = message.id, [message.string]
            assert shipped.gettext(english) == message.string, STALE
        assert all(form and placeholders(form) == placeholders(english) for form in forms), english


@pytest.mark.parametrize("language", ["eo", "EO", "eo-001", "eo_US.UTF-8"])
def test_events_are_told_in_esperanto_with_its_plurals(language):
    game = after(at(CLASSIC, "9 / 5", total=95), "9")
    assert [ono.describe(event, ["Ana"], language=language) for event in game.events()][:4] == [
        "Ana ludis 9, farante 104: kraŝo.",
        "Ana perdis 1 ĵetonon, kaj nun havas 2.",
        "Raŭndo 2: Ana disdonis, kaj la sumo estas 0.",
        "Ludanto 1 ricevis 4 kartojn.",
    ]


def test_a_refusal_is_told_in_esperanto_even_after_a_pickle():
    error = pickle.loads(pickle.dumps(refusal(at(CLASSIC, "9 / 5").play, "5", 1)))
    assert ono.describe(error) == str(error)
    assert ono.describe(error, ["Ana"], language="eo") == "Ne estas via vico: Ana devas movi."


def test_a_frontend_s_own_refusal_keeps_its_words():
    assert ono.describe(ono.IllegalMove("too_slow", "Too slow!"), language="eo") == "Too slow!"


def test_a_catalogue_of_one_s_own_has_its_own_plurals_and_falls_back_on_english():
    forms = tuple(f"{{name}}: {{count}} {noun}." for noun in ("karta", "karty", "kart"))
    polish = own_catalogue("pl", {("{name} got {count} card.", "{name} got {count} cards."): forms})
    deals = [ono.Dealt(0, 0, 0, count, None) for count in (1, 22, 5)]
    assert [ono.describe(event, ["{Ola}"], language=polish) for event in deals] == [
        "{Ola}: 1 karta.",
        "{Ola}: 22 karty.",
        "{Ola}: 5 kart.",
    ]
    assert ono.describe(ono.Forfeited(0, 1, 0), language=polish) == "Seat 0 forfeited."


@pytest.mark.parametrize("text", ["{nom} abandonne.", "{name abandonne.", "{} abandonne."])
def test_a_wrong_placeholder_is_named(text):
    french = own_catalogue("fr", {"{name} forfeited.": text})
    error = refusal(ono.describe, ono.Forfeited(0, 1, 0), language=french)
    assert error.code == "bad_language"
    assert "'{name} forfeited.' has a wrong placeholder; it may use: {name}" in str(error)


@pytest.mark.parametrize("language", ["fr", "", "../eo", 3])
def test_an_unknown_language_is_refused(language):
    error = refusal(ono.describe, ono.Forfeited(0, 1, 0), language=language)
    assert (error.code, error.params) == ("bad_language", {"languages": ["en", "eo"]})


@pytest.mark.parametrize(
    ("game", "move", "sentence"),
    [
        (at(CLASSIC, "9 / 5", total=40), "9", "That move makes 49."),
        (at(CLASSIC, "reverse / 5 / 2"), "reverse", "That move makes 0; it reverses play."),
        (
            *(at(CLASSIC, "9 / 5", total=95), "9"),
            "That move is a bust, at 104; it costs 1 token and ends the round.",
        ),
    ],
)
def test_an_outcome_is_told_as_what_the_move_would_do(game, move, sentence):
    assert ono.describe(game.preview(move)) == sentence
    assert ono.describe(game.preview(move), language="eo").startswith("Tiu movo")
