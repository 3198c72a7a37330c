"""Keeps the benchmark's class runnable. Nothing here is timed."""

import runpy

import pytest

from tests.support import ROOT


@pytest.mark.slow
def test_every_click_of_a_small_class_is_answered():
    lesson = runpy.run_path(ROOT / "docs/benchmark/classroom.py")["lesson"]
    assert lesson(tables=2, clicks=2, pace=0).clicks == 4
