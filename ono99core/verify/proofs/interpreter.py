"""Runs the source of a Python function on symbols, and joins the two sides of each `if` again.

Taking each path by itself, as `Solver.results` does, would double the work with every seat at the
table. This knows the small part of Python that the table and the referee are written in, and raises
`TypeError` for the rest. It never changes an object: what is assigned is kept in the `Path`.
"""

import ast
import inspect
import operator
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from types import CodeType, FunctionType, MethodType
from typing import Any

from .paths import Joined, Left, Path, Paths
from .symbols import Solver
from .terms import TRUE, Literal, Symbol
from .values import BUILTINS, OneOf, Some, either_value, is_same, items_of

_RESULT = "return"

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@cache
def _definition(code: CodeType) -> ast.FunctionDef:
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(code))).body
    if not isinstance(definition, ast.FunctionDef) or code.co_freevars:
        raise TypeError(f"cannot run {code.co_name} on symbols")
    return definition


class Interpreter(Paths):
    """One run, in which each call sees what earlier calls assigned.

    Its results hold only where none of its `failures` does. Those are the conditions under which
    Python would raise an error, or a `while` would go round more than `longest_loop` times.
    """

    def __init__(self, solver: Solver, longest_loop: int) -> None:
        super().__init__(solver)
        self._longest_loop = longest_loop
        self._globals: Mapping[str, Any] = {}
        self._exits: dict[type, list[Path]] = {}

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return self._call(function, list(arguments), {})
        except Left:
            raise TypeError(f"{function.__name__} fails for all values of the symbols") from None

    def endings(self, *keys: tuple[object, str]) -> Iterator[tuple[Literal, "Interpreter"]]:
        """The run so far, case by case where its last branches differ in these attributes."""
        pending = [(TRUE, self.changes)]
        while pending:
            literal, changes = pending.pop()
            if isinstance(changes, Joined) and any(changes.differ_in(key) for key in keys):
                pending.append((self._solver.both(literal, changes.literal), changes.yes))
                pending.append((self._solver.both(literal, -changes.literal), changes.no))
            else:
                ending = Interpreter(self._solver, self._longest_loop)
                ending.made, ending._path = self.made, Path(frozenset(), changes, {})
                yield literal, ending

    # Calls

    def _call(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(function, OneOf):
            return self._each(function, lambda each: self._call(each, arguments, keywords))
        if isinstance(function, MethodType):
            if function.__name__ == "_replace" and isinstance(function.__self__, tuple):
                return function(**keywords)
            return self._call(function.__func__, [function.__self__, *arguments], keywords)
        if undecided := [place for place, each in enumerate(arguments) if isinstance(each, OneOf)]:
            ahead, (first, *behind) = arguments[: undecided[0]], arguments[undecided[0] :]
            return self._each(first, lambda x: self._call(function, [*ahead, x, *behind], keywords))
        if isinstance(function, FunctionType):
            return self._enter(function, arguments, keywords)
        if function is getattr and len(arguments) == 2:
            return self._get(arguments[1], arguments[0])
        if function is setattr:
            return self._set(arguments[1], arguments[2], arguments[0])
        if function in BUILTINS and not keywords:
            return BUILTINS[function](self._solver, *arguments)
        if isinstance(function, type) and issubclass(function, tuple):
            return function(*arguments, **keywords)
        if isinstance(function, type) and isinstance(function.__init__, FunctionType):  # type: ignore[misc]
            made: object = object.__new__(function)
            self.made.add(made)
            self._call(function.__init__, [made, *arguments], keywords)  # type: ignore[misc]
            return made
        raise TypeError(f"cannot call {function!r} on symbols")

    def _enter(self, function: FunctionType, arguments: list[Any], keywords: Any) -> Any:
        self._solver.budget.check()
        code = function.__code__
        names = dict(zip(code.co_varnames[: code.co_argcount], arguments, strict=False))
        if keywords or len(arguments) != code.co_argcount:
            bound = inspect.signature(function).bind(*arguments, **keywords)
            bound.apply_defaults()
            names = bound.arguments
        caller, outer = self._path, (self._globals, self._exits)
        self._path = caller._replace(names=names)
        self._globals, self._exits = function.__globals__, {}
        try:
            self._until(
                ast.Return, partial(self._block, [*_definition(code).body, ast.Return(None)])
            )
        finally:
            self._globals, self._exits = outer
        result = self._path.names[_RESULT]
        self._path = caller._replace(changes=self._path.changes)
        return result

    def _until(self, kind: type, run: Callable[[], None]) -> None:
        """Runs something, and goes on from its end and from each statement of that kind in it."""
        outer = self._exits.get(kind, [])
        ends = self._exits[kind] = []
        try:
            run()
            ends.append(self._path)
        except Left:
            pass
        self._exits[kind] = outer
        self._join(ends)

    # Statements

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._execute(statement)

    def _execute(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value):
                self._value(value)
            case ast.Assign(targets, value):
                result = self._value(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, _, value):
                if value:
                    self._assign(target, self._value(value))
            case ast.AugAssign(ast.Attribute(owner, name), operation, value):
                self._each(self._value(owner), partial(self._update, name, operation, value))
            case ast.AugAssign(ast.Name() as target, operation, value):
                self._assign(
                    target, self._apply(operation, self._value(target), self._value(value))
                )
            case ast.If(test, body, orelse):
                self._if(self._test(test), partial(self._block, body), partial(self._block, orelse))
            case ast.For(target, source, body, []):
                items = items_of(self._value(source))
                self._until(ast.Break, partial(self._for, target, items, body))
            case ast.While(test, body, []):
                self._until(ast.Break, partial(self._while, test, body))
            case ast.Return(value):
                result = self._value(value) if value else None
                self._path = self._path._replace(names={_RESULT: result})
                self._leave(ast.Return)
            case ast.Break() | ast.Continue():
                self._leave(type(node))
            case ast.Assert(test):
                self._fail_unless(self._test(test))
            case ast.Raise():
                self._fail_unless(False)
            case ast.Pass():
                pass
            case _:
                raise TypeError(f"cannot run {ast.unparse(node)!r} on symbols")

    def _leave(self, kind: type) -> None:
        self._exits[kind].append(self._path)
        raise Left

    def _for(self, target: ast.expr, items: Any, body: Sequence[ast.stmt]) -> None:
        def turn(item: Any) -> None:
            self._assign(target, item)
            self._until(ast.Continue, partial(self._block, body))

        for literal, item in items:
            self._if(self._solver.truth(literal), partial(turn, item), lambda: None)

    def _while(self, test: ast.expr, body: Sequence[ast.stmt]) -> None:
        for _ in range(self._longest_loop):
            self._if(self._test(test), lambda: None, partial(self._leave, ast.Break))
            self._until(ast.Continue, partial(self._block, body))
        self._if(self._test(test), partial(self._fail_unless, False), lambda: None)

    def _update(self, name: str, operation: ast.operator, value: ast.expr, owner: object) -> None:
        self._set(name, self._apply(operation, self._get(name, owner), self._value(value)), owner)

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self._name(name, value)
            case ast.Attribute(owner, name):
                self._each(self._value(owner), partial(self._set, name, value))
            case ast.Tuple(targets):
                for each, part in zip(targets, value, strict=True):
                    self._assign(each, part)
            case _:
                raise TypeError(f"cannot assign to {ast.unparse(target)!r} on symbols")

    def _name(self, name: str, value: Any) -> None:
        self._path = self._path._replace(names={**self._path.names, name: value})

    def _set(self, name: str, value: Any, owner: object) -> None:
        is_plain = type(owner).__hash__ is object.__hash__
        if not is_plain or isinstance(getattr(type(owner), name, None), property):
            raise TypeError(f"cannot assign {name!r} of a {type(owner).__name__} on symbols")
        self._path = self._path._replace(changes={**self.changes, (owner, name): value})

    def _get(self, name: str, owner: object) -> Any:
        if owner is None:
            self._fail_unless(False)
        if type(owner).__hash__ is object.__hash__:  # Only such objects are assigned to.
            if (owner, name) in self.changes:
                return self.changes[owner, name]
            if isinstance(found := getattr(type(owner), name, None), property):
                return self._call(found.fget, [owner], {})
        return getattr(owner, name)

    # Expressions

    def _test(self, node: ast.expr) -> Any:
        """The truth of an expression, which for `and` and `or` is simpler than its value."""
        if not isinstance(node, ast.BoolOp):
            return self._solver.truth(self._literal(self._value(node)))
        first, *others = node.values
        test, rest = self._test(first), ast.BoolOp(node.op, others) if others[1:] else others[0]
        sign = 1 if isinstance(node.op, ast.And) else -1
        goes_on, found = sign * self._literal(test), [TRUE]

        def test_the_rest() -> None:
            found.append(sign * self._literal(self._test(rest)))

        self._if(self._solver.truth(goes_on), test_the_rest, lambda: None)
        return self._solver.truth(sign * self._solver.both(goes_on, *found))

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                for scope in (self._path.names, self._globals, self._globals["__builtins__"]):
                    if name in scope:
                        return scope[name]
            case ast.Attribute(owner, name):
                return self._each(self._value(owner), partial(self._get, name))
            case ast.Constant(value):
                return value
            case ast.JoinedStr(parts):
                return "".join(self._values(parts))
            case ast.FormattedValue(value, -1, None):
                return self._value(value)
            case ast.Call(function, arguments, keywords) if all(each.arg for each in keywords):
                callee, given = self._value(function), self._values(arguments)
                named = {str(each.arg): self._value(each.value) for each in keywords}
                return self._call(callee, given, named)
            case ast.Compare(left, [operation], [right]) | ast.BinOp(left, operation, right):
                return self._apply(operation, self._value(left), self._value(right))
            case ast.Compare(left, [operation, *others], [ast.Name() as middle, *rest]):
                both = [ast.Compare(left, [operation], [middle]), ast.Compare(middle, others, rest)]
                return self._test(ast.BoolOp(ast.And(), [*both]))
            case ast.BoolOp(operation, [first, *others]):
                value = self._value(first)
                later = ast.BoolOp(operation, others) if others[1:] else others[0]
                sides: list[Callable[[], Any]] = [partial(self._value, later), lambda: value]
                return self._if(value, *(sides if isinstance(operation, ast.And) else sides[::-1]))
            case ast.UnaryOp(ast.Not(), operand):
                return self._solver.truth(-self._literal(self._test(operand)))
            case ast.UnaryOp(ast.USub(), operand):
                return self._each(self._value(operand), operator.neg)
            case ast.IfExp(test, yes, no):
                return self._if(
                    self._test(test), partial(self._value, yes), partial(self._value, no)
                )
            case ast.Tuple(items) | ast.List(items):
                return tuple(self._values(items))
            case ast.Dict(keys, items) if all(isinstance(key, ast.Constant) for key in keys):
                constants = self._values([key for key in keys if key])
                return dict(zip(constants, self._values(items), strict=True))
            case ast.Subscript(items, index):
                return self._item(self._value(items), self._value(index))
            case ast.ListComp(item, [source]) | ast.GeneratorExp(item, [source]):
                return self._comprehend(item, source)
        raise TypeError(f"cannot run {ast.unparse(node)!r} on symbols")

    def _values(self, nodes: Sequence[ast.expr]) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            values += (
                self._value(node.value) if isinstance(node, ast.Starred) else [self._value(node)]
            )
        return values

    def _apply(self, operation: ast.AST, left: Any, right: Any) -> Any:
        solver = self._solver
        if isinstance(operation, ast.Is | ast.IsNot):
            return solver.truth(
                is_same(solver, left, right) * (1 if type(operation) is ast.Is else -1)
            )
        if type(operation) not in _OPERATORS:
            raise TypeError(f"cannot run {type(operation).__name__} on symbols")
        apply = _OPERATORS[type(operation)]
        if isinstance(operation, ast.FloorDiv | ast.Mod) and isinstance(right, Symbol):
            self._fail_unless(right > 0)
            return solver.by_cases(right, lambda divisor: apply(left, max(divisor, 1)))
        return self._each(left, lambda one: self._each(right, partial(apply, one)))

    def _item(self, items: Any, index: Any) -> Any:
        if not isinstance(items, list | tuple):
            raise TypeError(f"cannot index a {type(items).__name__} on symbols")
        self._fail_unless(index >= -len(items))
        self._fail_unless(index < len(items))
        if not isinstance(index, Symbol):
            return items[index]
        item = None
        for place in range(-len(items), len(items)):
            literal = self._solver.is_zero(index - place)
            if not self._solver.conjuncts(-literal) <= self._path.conditions:
                found = items[place]
                item = found if item is None else either_value(self._solver, literal, found, item)
        return item

    def _comprehend(self, item: ast.expr, source: ast.comprehension) -> Any:
        names, found = self._path.names, []

        def keep(literal: Literal) -> None:
            found.append((literal, self._value(item)))

        for literal, each in items_of(self._value(source.iter)):
            self._assign(source.target, each)
            kept = self._solver.both(literal, *(self._literal(self._test(t)) for t in source.ifs))
            self._if(self._solver.truth(kept), partial(keep, kept), lambda: None)
        self._path = self._path._replace(names=names)
        return tuple(each for _, each in found) if all(w == TRUE for w, _ in found) else Some(found)
