"""What a variant changes in its parent, with each witness to step through on a table."""

from typing import TYPE_CHECKING

from nicegui import html

from ..changes import sections, title
from .witness import WitnessViewer

if TYPE_CHECKING:
    from ...verify import Diff


def show_changes(diff: "Diff") -> str:
    """Returns the summary."""
    viewer = WitnessViewer()
    with html.div().classes("change"):
        html.p(diff.detail)
        if diff.witness:
            viewer.offer(diff.witness, title(diff), diff.detail)
    for note in diff.notes:
        html.p(note).classes("banner")
    for section in sections(diff):
        html.h3(section.heading)
        for line in section.wording:
            html.p(line).classes("muted")
        for difference in section.differences:
            with html.div().classes("change"):
                html.p(difference.detail)
                if difference.witness:
                    viewer.offer(difference.witness, section.heading, difference.detail)
    return f"{title(diff)}."
