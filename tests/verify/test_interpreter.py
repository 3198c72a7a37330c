"""Whatever is worked out on symbols is what Python works out on each of their values."""

from itertools import product

import pytest

from ono99core.verify.budget import Budget
from ono99core.verify.proofs import symbols
from ono99core.verify.proofs.interpreter import Interpreter
from ono99core.verify.proofs.symbols import Solver
from tests.verify.rows import NO_HURRY


class Box:
    def __init__(self, value):
        self.value = value

    def add(self, amount=1):
        self.value += amount
        return self.value > 2


def arithmetic(a, b):
    return (a * b - 3) // 2 + (a - 7) % 3 + min(a, b, 1) - max(-a, 2 * b) + (a > b) * 5 - (not a)


def logic(a, b):
    return (a or b) + 10 * (a and b) + 100 * bool(0 < a <= b or not (a != -1 and b))


def loops(a, b):
    found = 0
    for number in range(a):
        if number == b:
            continue
        if number + b == 4:
            break
        found += number + 1
    while b > 0:
        b -= 1
        if b == a:
            return -found
    return found + sum(n * a for n in (1, 2, 3) if n > a) + len([n for n in range(3) if n != a])


def objects(a, b):
    boxes = (Box(a), Box(b), Box(1))
    box = boxes[b] if a else boxes[0]
    if a > 1 and box.add(a) and boxes[2].add():
        box = boxes[1]
    box.value, boxes[0].value = boxes[0].value, box.value * 2
    return boxes[0].value + 10 * boxes[1].value + 100 * boxes[2].value + 1000 * (box is boxes[1])


def failing(a, b):
    box = Box(a) if b else None
    assert a != 2
    return box.value + 7 // (a + 2) + (1, 2)[b]


@pytest.mark.parametrize("function", [arithmetic, logic, loops, objects, failing])
def test_a_function_gives_the_same_on_symbols_as_on_numbers(function):
    solver = Solver(Budget(NO_HURRY))
    a, b = solver.symbol("a", -2, 4), solver.symbol("b", -1, 3)
    interpreter = Interpreter(solver, longest_loop=3)
    result = interpreter.run(function, a, b)
    fails = solver.truth(solver.either(*interpreter.failures))
    for x, y in product(range(-2, 5), range(-1, 4)):
        model = solver.example(a == x, b == y)
        try:
            expected = (False, function(x, y))
        except (AssertionError, AttributeError, IndexError, ZeroDivisionError):
            expected = (True, model(result))
        assert (model(fails), model(result)) == expected, (x, y)


def test_a_loop_that_may_go_on_too_long_is_a_failure():
    solver = Solver(Budget(NO_HURRY))
    interpreter, b = Interpreter(solver, longest_loop=3), solver.symbol("b", 0, 9)
    interpreter.run(loops, -1, b)
    assert solver.least(b, solver.any(*map(solver.spell, interpreter.failures))) == 4


def changes_a_list(a):
    numbers = [1]
    numbers[0] = a


def looks_in_a_set(a):
    return a in {1, 2}


def calls_the_unknown(a):
    return divmod(a, 2)


def compares_tuples(a):
    return (a, 1) == (2, 1)


@pytest.mark.parametrize(
    "function", [changes_a_list, looks_in_a_set, calls_the_unknown, compares_tuples]
)
def test_what_it_cannot_follow_is_refused(function):
    solver = Solver(Budget(NO_HURRY))
    with pytest.raises(TypeError):
        Interpreter(solver, longest_loop=3).run(function, solver.symbol("a"))


def test_what_is_assumed_stays_in_its_scope_when_the_solver_is_made_anew(monkeypatch):
    monkeypatch.setattr(symbols, "_FEW_TERMS", 1)
    solver = Solver(Budget(NO_HURRY))
    number, first = solver.symbol("number", 0, 100), solver._known.z3
    solver.assume(number >= 10)
    with solver.assuming(number <= 20):
        solver.assume(*(number != each for each in range(10, 20)))
        assert solver._known.z3 is not first
        assert (solver.example()(number), solver.example(number != 20)) == (20, None)
    assert solver.example(number == 15)
    assert solver.example(number == 50)
    assert solver.example(number == 9) is None
