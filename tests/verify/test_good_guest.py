"""`verify` leaves the program that calls it as it found it."""

import random
import signal
import subprocess
import sys
import threading

import pytest

from ono99core.verify import verify
from ono99core.verify.budget import Budget, OutOfTime
from ono99core.verify.proofs.symbols import Solver
from tests.support import variant

SMALL = variant("players: {max: 2}")


def test_the_global_random_is_never_touched(monkeypatch):
    touched = []
    for name in ("seed", "setstate"):
        monkeypatch.setattr(random, name, touched.append)
    state = random.getstate()
    verify(SMALL, budget=600, all_checks=True)
    assert (touched, random.getstate()) == ([], state)


def test_ctrl_c_in_a_finaliser_is_not_lost():
    class Term:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        verify(SMALL, budget=600, progress=lambda stage: Term())
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def pigeons(solver, holes=16):
    """Far more work than Z3 can ever finish."""
    seats = [solver.symbol("seat", 1, holes) for _ in range(holes + 1)]
    return [one != other for place, one in enumerate(seats) for other in seats[:place]]


def test_ctrl_c_stops_z3_in_the_middle_of_a_question():
    budget = Budget(100_000)
    solver = Solver(budget)
    conditions, threads = pigeons(solver), threading.active_count()
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt), budget.holding_interrupts():
        solver.example(*conditions)
    timer.join()
    assert threading.active_count() == threads


def test_the_deadline_stops_z3_and_it_answers_again_afterwards():
    solver = Solver(Budget(100_000))
    conditions = pigeons(solver)
    with pytest.raises(OutOfTime), solver.under(Budget(0.5)):
        solver.example(*conditions)
    assert solver.example(conditions[0])


@pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX signals.")
def test_ctrl_c_still_ends_a_blocking_read_afterwards():
    program = """if True:
        import os, signal, threading
        from ono99core.verify.budget import Budget
        from ono99core.verify.proofs.symbols import Solver

        solver = Solver(Budget(600))
        assert solver.example(solver.symbol("x") > 1)
        main = threading.main_thread().ident
        try:
            threading.Timer(0.3, signal.pthread_kill, [main, signal.SIGINT]).start()
            os.read(os.pipe()[0], 1)
        except KeyboardInterrupt:
            print("stopped")
    """
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=300)
    assert run.stdout == b"stopped\n"
