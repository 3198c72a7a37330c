"""How a report writes its figures."""

NOTHING = "-"


def percent(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.1%}"


def number(value: float | None) -> str:
    if value is None:
        return NOTHING
    return f"{value:,.{1 if value >= 100 else 2 if value >= 1 else 3}f}"


def minutes(value: float | None) -> str:
    if value is None:
        return NOTHING
    return f"{value:,.{0 if value >= 100 else 1 if value >= 1 else 2}f}"
