"""What a game's cases set out to cover."""

from typing import NamedTuple


class Goal(NamedTuple):
    """A move that has all these `marks`, each of which says something of it in words.

    `group` is its heading in the report. A goal that is not `required` may well be impossible, so
    it is taken if play comes upon it, and is not missed otherwise. `reads` has the facts of a move
    that decide it; it is empty for a move that is refused, which no witness can end with. `card`
    is the one that must be played, if it is any one.
    """

    marks: tuple[str, ...]
    group: str
    clauses: tuple[str, ...]
    reads: frozenset[str] = frozenset()
    required: bool = True
    card: str | None = None

    @property
    def words(self) -> str:
        return ", ".join(self.marks)

    def beside(self, other: "Goal", required: bool = False) -> "Goal":
        """The goal of a move that meets both."""
        clauses = tuple(dict.fromkeys(self.clauses + other.clauses))
        reads = self.reads | other.reads
        return Goal(self.marks + other.marks, self.group, clauses, reads, required, self.card)
