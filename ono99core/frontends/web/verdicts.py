"""What `verify` found, as a list, with each witness to step through on a table."""

from typing import TYPE_CHECKING

from nicegui import html, ui

from ... import Ruleset
from ..verdicts import Line, lines, summary
from .witness import WitnessViewer

if TYPE_CHECKING:
    from ...verify import Report, Result

_ICONS = {"proved": "verified", "tested": "check", "refuted": "close", "advice": "lightbulb"}


def show_verdicts(report: "Report") -> str:
    """Returns the summary."""
    viewer = WitnessViewer()
    for note in report.notes:
        html.p(note).classes("banner")
    for line in sorted(lines(report.results), key=lambda line: not line.fails()):
        _show_line(line, viewer)
    return summary(report)


def _show_line(line: Line, viewer: WitnessViewer) -> None:
    with html.div().classes(f"verdict {line.label} {'fails' if line.fails() else ''}"):
        with html.span().classes("stamp"):
            ui.icon(_ICONS.get(line.label, "help_outline"))
            html.span(line.label)
        with html.div():
            html.strong(line.title)
            html.p(line.detail)
        for row in line.rows:
            if row.witness:
                viewer.offer(row.witness, line.title, _why(row, row.witness.rules))


def _why(result: "Result", rules: Ruleset) -> str:
    """What the witness shows; for a claim, after the claim's own conditions."""
    for claim in rules.claims:
        if (result.kind, result.name) == ("claim", claim.name):
            parts = claim.model_dump(mode="json", exclude={"name"}, exclude_none=True)
            said = ", ".join(
                f"{key}: {value if isinstance(value, str) else ' and '.join(value)}"
                for key, value in parts.items()
            )
            return f"The claim is \u201c{said}\u201d. {result.detail}"
    return result.detail
