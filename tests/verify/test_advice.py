from tests.support import variant
from tests.verify.rows import verified


def advice(report):
    return {(r.name, r.detail) for r in report.results if r.kind == "advice"}


def test_what_is_hardly_meant_is_pointed_out_and_fails_nothing():
    report = verified(
        variant("""
            players: {max: 3}
            bust: {effects: [end_round]}
            cards:
              boom: {count: 1, effects: [set: 200]}
              dud: {count: 1, playable_if: owed > 2, effects: []}
              late: {count: 1, effects: [{if: total > 99, then: [skip: 1]}]}
              sure: {count: 1, effects: [{if: players_in > 1, then: [], else: [skip: 1]}]}
        """)
    )
    assert advice(report) == {
        ("card-always-busts", "The card 'boom' can never be played without busting."),
        ("card-is-never-playable", "The card 'dud' can never be played."),
        (
            "branch-is-never-taken",
            "In card 'late', 'total > 99' is never true, so its 'then' is never taken.",
        ),
        (
            "branch-is-never-taken",
            "In card 'sure', 'players_in > 1' is always true, so its 'else' is never taken.",
        ),
        (
            "nobody-is-eliminated",
            "Nobody can be eliminated, so the game ends only if players forfeit.",
        ),
    }
    assert report.passed(strict=True)


def test_what_is_only_rare_gets_no_advice():
    rare = """
        players: {max: 3}
        cards:
          big: {count: 1, effects: [add: 130]}
          deep: {count: 1, effects: [{if: total == -38, then: [skip: 1]}]}
    """
    assert advice(verified(variant(rare))) == set()


def test_a_proved_claim_whose_when_no_game_was_seen_to_meet_is_flagged():
    rules = variant("""
        players: {max: 3}
        claims:
          deep down: {never: bust, when: total_before < -5000}
    """)
    assert {name for name, _ in advice(verified(rules))} == {"claim-may-be-vacuous"}
