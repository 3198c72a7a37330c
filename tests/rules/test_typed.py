import pytest

from ono99core.common import loosely


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("\uff11\uff10", "10"),
        ("\u0661\u0660", "10"),
        ("\uff21\uff1a\uff11\uff11\uff20\uff12", "a:11@2"),
        ("\u2212\u0967\u0966", "-10"),
        ("ho\u00adld\u200b", "Hold"),
        ("\u2660\ufe0f", "\u2660"),
        ("\u00abtwo\u00a0 words\u00bb", "two words"),
        ("\u041a", "K"),
        ("\uff76\uff9e", "\u30ac"),
    ],
)
def test_text_from_another_keyboard_matches_what_was_meant(typed, meant):
    assert loosely(typed) == loosely(meant)


@pytest.mark.parametrize(("one", "other"), [("x\u00b2", "x2"), ("\u03b1", "a"), ("e", "\u00e9")])
def test_what_looks_different_stays_different(one, other):
    assert loosely(one) != loosely(other)
