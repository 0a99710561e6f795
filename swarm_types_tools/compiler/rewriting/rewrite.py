"""The rewriting step: what each site becomes. `compile_sites` and `text.to_text` only place it.

    fishes.attack(shark)        (S.element.attack if fishes.__class__ in S.sequences
                                    and S.home.Fish is S.element
                                    and (not fishes or I(fishes[0], S.element))
                                    else S.unbound(fishes))(fishes, shark)
    sea.fishes.attack(shark)    S.bind(sea.fishes)(shark)
    fishes.attack               S.reference(fishes)

    rows.total                  (U.on(rows) if T(rows) is not U.ordinary else rows).total
    shop.rows.total             U.on(shop.rows).total

`S` is a `Site` or a `StructuralSite` of `swarm_types._compiled`, and `U` is an `UntypedSite`. `I`
and `T` stand for `isinstance` and `type`, whose own names the user's code may have taken. A header
sets them all once for the module. The first form of each kind is the fastest. It reads the receiver
more than once, so it is used only if the receiver is a plain name.
"""

import ast
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from functools import partial
from typing import NamedTuple, TypeVar

from ..plans.plan import AnySite, Site, UntypedSite
from .scopes import end_of

Node = TypeVar("Node", bound=ast.AST)

_RUNTIME = "swarm_types._compiled"
_HOLE = "__receiver__"
# With two underscores at each end, a name is neither mangled in a class nor exported by `import *`.
_TYPE, _ISINSTANCE = "__swarm_type__", "__swarm_isinstance__"
_BUILTINS = {_TYPE: "type_of", _ISINSTANCE: "is_instance"}


InlineLiteral = Callable[[ast.Attribute, str], str]
"""Returns an expression for a string, which may stand in the place of an attribute."""
Variables = dict[tuple[str, object], str]
"""The globals of a header, by the call that makes each, and by what tells equal calls apart."""


class Form(NamedTuple):
    """`receiver.name` becomes `before`, the receiver, `after`."""

    node: ast.Attribute
    before: str
    after: str
    call: ast.Call | None = None
    """The call that takes the receiver as one more, first argument."""
    keeps_name: bool = False
    """Whether `.name` stays, and follows `after`."""


class Rewrite(NamedTuple):
    header: str
    """Simple statements, on one line, that must run before any site."""
    forms: dict[ast.Attribute, Form]


def rewrite(
    tree: ast.Module, sites: Sequence[AnySite], inline_literal: InlineLiteral | None = None
) -> Rewrite:
    """With `inline_literal`, each site is made where it stands, and the header is not needed."""
    variables: Variables = {}
    forms: dict[ast.Attribute, Form] = {}
    for site, node, call in _located(tree, sites):
        if inline_literal:
            variable, name = _inline_making(site, partial(inline_literal, node)), None
        else:
            variable, name = _variable_for(site, node, variables), _plain_name(node.value)
        if isinstance(site, Site):
            forms[node] = _declared_form(node, site, variable, name, call)
        else:
            forms[node] = _untyped_form(node, variable, name)
    return Rewrite(_header(forms.values(), variables), forms)


def _located(
    tree: ast.Module, sites: Sequence[AnySite]
) -> Iterator[tuple[AnySite, ast.Attribute, ast.Call | None]]:
    """Yield each site that is read, with its node, and with the call of it if there is one."""
    by_place = {(site.end, site.name): site for site in sites}
    missed = set(by_place)
    calls: dict[ast.expr, ast.Call] = {}
    for node in walk(tree, sorted(site.end[0] for site in sites)):
        if isinstance(node, ast.Call):
            calls[node.func] = node  # The walk reaches a call before its callee.
        elif isinstance(node, ast.Attribute):
            place = end_of(node), node.attr
            missed.discard(place)
            if place in by_place and isinstance(node.ctx, ast.Load):
                yield by_place[place], node, calls.get(node)
    assert not missed, f"mypy has found calls that Python does not see: {missed}"


def _variable_for(site: AnySite, node: ast.Attribute, variables: Variables) -> str:
    """Return the global whose object serves `site`, and add it to `variables` if it is new."""
    # Sites with the same name and element class share an object. But each untyped site remembers
    # the class that it has met, so it has its own.
    distinction = site.defined_at if isinstance(site, Site) else node
    return variables.setdefault((_making(site), distinction), f"__swarm_{len(variables)}__")


def _header(forms: Collection[Form], variables: Variables) -> str:
    """Return the statements that set `variables`, and the builtins that `forms` use."""
    lines = [f"import {_RUNTIME} as __swarm__"]
    for alias, builtin in _BUILTINS.items():
        if any(alias in form.after for form in forms):
            lines.append(f"{alias} = __swarm__.{builtin}")
    lines += [f"{variable} = __swarm__.{making}" for (making, _), variable in variables.items()]
    return "; ".join(lines)


def _making(site: AnySite, literal: Callable[[str], str] = ascii) -> str:
    """Return the call that makes the object which serves `site`."""
    arguments = [site.name]
    if isinstance(site, UntypedSite):
        arguments += [site.home, *site.labels] if site.labels else []
    elif not site.defined_at:
        arguments += [site.module, site.qualname]
        arguments += [site.element] if site.is_structural else []
        arguments += site.labels if len(site.labels) > 1 else ()
    is_structural = isinstance(site, Site) and site.is_structural
    kind = "StructuralSite" if is_structural else type(site).__name__
    return f"{kind}({', '.join(map(literal, arguments))})"


def _inline_making(site: AnySite, literal: Callable[[str], str]) -> str:
    runtime = f"__import__({literal(_RUNTIME)}, fromlist=[{literal('Site')}])"
    return f"{runtime}.{_making(site, literal)}"


def _plain_name(receiver: ast.expr) -> str | None:
    """Return the receiver's name, if it is a variable that may be written a second time."""
    name = receiver.id if isinstance(receiver, ast.Name) else ""
    # Python normalises a non-ASCII name, and the file's encoding may not be able to write the
    # result. And pytest makes variables whose names are no identifiers.
    return name if name.isascii() and name.isidentifier() else None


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


def _declared_form(
    node: ast.Attribute, site: Site, variable: str, name: str | None, call: ast.Call | None
) -> Form:
    local = f", {site.qualname}" if site.defined_at else ""
    element = site.qualname if local else f"{variable}.element"
    # A lone generator argument shares the call's parentheses, so nothing can go before it.
    has_room = call and not any(
        isinstance(argument, ast.GeneratorExp) for argument in call.args[:1]
    )
    can_be_written = (
        f"{site.qualname}{site.attribute}".isascii() and ".__" not in f".{site.qualname}"
    )
    if name and has_room and site.attribute and can_be_written:
        before = f"({element}.{site.attribute} if "
        # A patch may have put another class, or a mock, under the name of the class.
        is_unchanged = "" if local else f" and {variable}.home.{site.qualname} is {element}"
        after = (
            f".__class__ in {variable}.sequences{is_unchanged}"
            f" and (not {name} or {_ISINSTANCE}({name}[0], {element}))"
            f" else {variable}.unbound({name}{local}))"
        )
        return Form(node, before, after, call)
    return Form(node, f"{variable}.{'bind' if call else 'reference'}(", f"{local})")


def _untyped_form(node: ast.Attribute, variable: str, name: str | None) -> Form:
    if name is None:
        return Form(node, f"{variable}.on(", ")", keeps_name=True)
    # `__class__` would be faster than `type`, but would run the receiver's `__getattribute__`.
    after = f") if {_TYPE}({name}) is not {variable}.ordinary else {name})"
    return Form(node, f"({variable}.on(", after, keeps_name=True)


def compile_sites(tree: ast.Module, sites: Sequence[AnySite]) -> ast.Module:
    """Compile `tree` in place. Every node keeps its line and column, for tracebacks."""
    if sites:
        header, forms = rewrite(tree, sites)
        start = prologue_length(tree)
        first = _first_part(tree.body[start])
        _apply(tree, forms)
        tree.body[start:start] = [_placed(statement, first) for statement in ast.parse(header).body]
    return tree


def prologue_length(tree: ast.Module) -> int:
    """Return how many statements must stay first: a docstring and `__future__` imports."""
    futures = sum(isinstance(s, ast.ImportFrom) and s.module == "__future__" for s in tree.body)
    return futures + (ast.get_docstring(tree) is not None)


def _apply(root: ast.AST, forms: dict[ast.Attribute, Form]) -> None:
    """Rewrite the sites below `root` in place."""
    new = {node: _expression(form) for node, form in forms.items()}
    for parent in walk(root, sorted(end_of(node)[0] for node in forms)):
        if isinstance(parent, ast.Call) and isinstance(parent.func, ast.Attribute):
            _adapt_call(parent, forms.get(parent.func))
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list):
                value[:] = [new.get(item, item) for item in value]
            elif isinstance(value, ast.Attribute):
                setattr(parent, field, new.get(value, value))


def _adapt_call(call: ast.Call, form: Form | None) -> None:
    if form and not form.keeps_name:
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
    node = form.node
    place = node.value if form.keeps_name else _start_at_name(copy(node), node)
    made = _placed(ast.parse(form.before + _HOLE + form.after, mode="eval").body, place)
    _Filling(node.value).visit(made)
    if form.keeps_name:
        return ast.copy_location(ast.Attribute(made, node.attr, ast.Load()), node)
    return made


class _Filling(ast.NodeTransformer):
    def __init__(self, receiver: ast.expr) -> None:
        self._receiver = receiver

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._receiver if node.id == _HOLE else node


def _placed(new: Node, place: ast.AST) -> Node:
    for node in ast.walk(new):
        ast.copy_location(node, place)
    return new
