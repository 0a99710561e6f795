"""The rewriting step: what each site becomes. `compile_sites` and `text.to_text` only place it.

    fishes.attack(shark)        (S.home.Fish.attack if fishes.__class__ in S.plain
                                    else S.unbound(fishes))(fishes, shark)
    sea.fishes.attack(shark)    S.bind(sea.fishes)(shark)
    fishes.attack               S.reference(fishes)

`S` is a `swarm_types._compiled.Site`, which a header makes once for the module. The first form is
the fastest. It reads the receiver more than once, so it is used only if the receiver is a plain
name.
"""

import ast
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple, TypeVar

from ..plans.plan import Site
from .scopes import end_of

Node = TypeVar("Node", bound=ast.AST)

_RUNTIME = "swarm_types._compiled"
_HOLE = "__receiver__"


class Form(NamedTuple):
    """`receiver.name` becomes `before`, the receiver, `after`."""

    node: ast.Attribute
    before: str
    after: str
    call: ast.Call | None = None
    """The call that takes the receiver as one more, first argument."""


class Rewrite(NamedTuple):
    header: str
    """Simple statements, on one line, that must run before any site."""
    forms: dict[ast.Attribute, Form]


def rewrite(tree: ast.Module, sites: list[Site], has_header: bool = True) -> Rewrite:
    by_place = {(site.end, site.name): site for site in sites}
    missed = set(by_place)
    calls: dict[ast.expr, ast.Call] = {}
    variables: dict[tuple[str, int], str] = {}
    forms: dict[ast.Attribute, Form] = {}
    for node in walk(tree, sorted(site.end[0] for site in sites)):
        if isinstance(node, ast.Call):
            calls[node.func] = node
        if not isinstance(node, ast.Attribute):
            continue
        missed.discard(place := (end_of(node), node.attr))
        if isinstance(node.ctx, ast.Load) and (site := by_place.get(place)):
            named = (site.name,) if site.defined_at else (site.name, site.module, site.qualname)
            making = f"Site({', '.join(map(ascii, named))})"
            if has_header:
                # With two underscores at each end, the name is neither mangled in a class nor
                # exported by `import *`.
                key = making, site.defined_at
                variable = variables.setdefault(key, f"__swarm_{len(variables)}__")
                forms[node] = _form(node, site, variable, calls.get(node))
            else:
                made = f"__import__({_RUNTIME!r}, fromlist=['Site']).{making}"
                forms[node] = _form(node, site, made, calls.get(node), is_kept=False)
    assert not missed, f"mypy has found calls that Python does not see: {missed}"
    lines = [f"{name} = __swarm__.{making}" for (making, _), name in variables.items()]
    return Rewrite("; ".join([f"import {_RUNTIME} as __swarm__", *lines]), forms)


def walk(root: ast.AST, lines: list[int]) -> Iterator[ast.AST]:
    """Yield `root` and what is below it, less the statements that hold none of the sorted `lines`.

    The caller may change a node when it is yielded. The walk does not recurse, because a long chain
    of calls would exceed the recursion limit.
    """
    pending = deque([root])
    while pending:
        node = pending.popleft()
        if isinstance(node, ast.stmt):
            first, last = _first_part(node).lineno, end_of(node)[0]
            if bisect_left(lines, first) == bisect_right(lines, last):
                continue
        yield node
        pending += ast.iter_child_nodes(node)


def _first_part(statement: ast.stmt) -> ast.stmt | ast.expr:
    return next(iter(getattr(statement, "decorator_list", ())), statement)


def _form(
    node: ast.Attribute, site: Site, variable: str, call: ast.Call | None, *, is_kept: bool = True
) -> Form:
    local = f", {site.qualname}" if site.defined_at else ""
    # A lone generator argument shares the call's parentheses, so nothing can go before it.
    has_room = call and not any(
        isinstance(argument, ast.GeneratorExp) for argument in call.args[:1]
    )
    is_mangled = ".__" in f".{site.qualname}"
    is_direct = is_kept and has_room and site.attribute and not is_mangled
    if is_direct and isinstance(node.value, ast.Name):
        name = node.value.id
        element = site.qualname if local else f"{variable}.home.{site.qualname}"
        # Python normalises non-ASCII names, and the file's encoding may not be able to write the
        # result.
        if f"{name}{element}{site.attribute}".isascii():
            before = f"({element}.{site.attribute} if "
            after = f".__class__ in {variable}.plain else {variable}.unbound({name}{local}))"
            return Form(node, before, after, call)
    return Form(node, f"{variable}.{'bind' if call else 'reference'}(", f"{local})")


def compile_sites(tree: ast.Module, sites: list[Site]) -> ast.Module:
    """Compile `tree` in place. Every node keeps its line and column, for tracebacks."""
    if sites:
        header, forms = rewrite(tree, sites)
        start = prologue_length(tree)
        first = _first_part(tree.body[start])
        apply(tree, forms)
        tree.body[start:start] = [_placed(statement, first) for statement in ast.parse(header).body]
    return tree


def prologue_length(tree: ast.Module) -> int:
    """Return how many statements must stay first: a docstring and `__future__` imports."""
    futures = sum(isinstance(s, ast.ImportFrom) and s.module == "__future__" for s in tree.body)
    return futures + (ast.get_docstring(tree) is not None)


def apply(root: Node, forms: dict[ast.Attribute, Form]) -> Node:
    """Rewrite the sites below `root` in place."""
    new = {node: _expression(form) for node, form in forms.items()}
    for parent in walk(root, sorted(end_of(node)[0] for node in forms)):
        if isinstance(parent, ast.Call) and isinstance(parent.func, ast.Attribute):
            _adapt_call(parent, forms.get(parent.func))
        elif getattr(parent, "str", None) and not forms.keys().isdisjoint(ast.walk(parent)):
            vars(parent)["str"] = None  # Or `ast.unparse` writes a t-string's field as it was.
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list):
                value[:] = [new.get(item, item) for item in value]
            elif isinstance(value, ast.Attribute):
                setattr(parent, field, new.get(value, value))
    return root


def _adapt_call(call: ast.Call, form: Form | None) -> None:
    if form:
        if form.call:
            call.args.insert(0, form.node.value)
        _start_at_name(call, form.node)


def _start_at_name(new: ast.expr, node: ast.Attribute) -> ast.expr:
    """Place a link of a chain that spans lines as Python does: on the line of its name."""
    line, end = end_of(node)
    if new.lineno != line:
        new.lineno, new.col_offset = line, max(end - len(node.attr.encode()), 0)
    return new


def _expression(form: Form) -> ast.expr:
    place = _start_at_name(copy(form.node), form.node)
    made = _placed(ast.parse(form.before + _HOLE + form.after, mode="eval").body, place)
    if isinstance(made, ast.IfExp):
        assert isinstance(made.test, ast.Compare) and isinstance(made.test.left, ast.Attribute)
        made.test.left.value = form.node.value
    else:
        assert isinstance(made, ast.Call)
        made.args[0] = form.node.value
    return made


def _placed(new: Node, place: ast.AST) -> Node:
    for node in ast.walk(new):
        ast.copy_location(node, place)
    return new
