"""Several runs' lengths, counted in the same bins so that they can share a chart."""

from collections.abc import Sequence

from ...simulate import Lengths


def binned(runs: Sequence[Lengths], most_bins: int) -> tuple[range, list[list[int]]]:
    """Where each bin starts, and each run's count in it. The range's step is a bin's width."""
    lengths = [length for each in runs for length, _ in each.histogram] or [0]
    least, most = min(lengths), max(lengths)
    starts = range(least, most + 1, (most - least) // most_bins + 1)
    counts = [[0] * len(starts) for _ in runs]
    for row, each in zip(counts, runs, strict=True):
        for length, count in each.histogram:
            row[(length - least) // starts.step] += count
    return starts, counts
