"""What the engine refuses."""

from ..common import OnoError


class IllegalMove(OnoError):
    """A move was refused, and nothing changed. The message is fit to show to the player."""


class SetupError(OnoError):
    """The players, seat, seed, shuffles or position given cannot be used."""


class SaveError(OnoError):
    """A save is cut off, edited, or from a newer release."""
