"""What `verify` found, as a list, with each witness to step through on a table."""

from typing import TYPE_CHECKING

from nicegui import html, ui

from ... import Ruleset
from ..verdicts import sections, summary
from .witness import WitnessViewer

if TYPE_CHECKING:
    from ...verify import Report, Result

_ICONS = {"proved": "verified", "tested": "check", "refuted": "close", "advice": "lightbulb"}


def show_verdicts(report: "Report") -> str:
    """Returns the summary."""
    viewer = WitnessViewer()
    for note in report.notes:
        html.p(note).classes("banner")
    for heading, rows in reversed(sections(report).items()):
        html.h3(heading)
        for title, result in sorted(rows, key=lambda row: not row[1].fails()):
            _show_result(title, result, viewer)
    return summary(report)


def _show_result(title: str, result: "Result", viewer: WitnessViewer) -> None:
    stamp = "advice" if result.kind == "advice" else result.verdict
    with html.div().classes(f"verdict {stamp} {'fails' * result.fails()}"):
        with html.span().classes("stamp"):
            ui.icon(_ICONS.get(stamp, "help_outline"))
            html.span(stamp)
        with html.div():
            html.strong(title)
            html.p(result.detail)
            html.small(f"Method: {result.method}").classes("muted")
        if result.witness:
            viewer.offer(result.witness, title, _why(result, result.witness.rules))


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
