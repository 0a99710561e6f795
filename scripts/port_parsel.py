"""Port parsel: make the methods of `SelectorList` group methods of `Selector`.

It fetches parsel with pip into a temporary folder and rewrites `selector.py` there. It then runs
parsel's own tests, runs a subclass that overrides a group method, and checks all three with mypy.
It exits 1 if any of that fails. Run it in an environment with this project's `test` extra.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import libcst as cst
from libcst import matchers as m
from libcst.helpers import ensure_type
from porting import Checkout, replace

VERSION = "1.12.1"
REQUIREMENTS = ["cssselect==1.3.0", "jmespath", "lxml", "psutil", "w3lib"]
STUBS = ["types-jmespath", "types-lxml", "types-psutil"]

IMPORT = "from swarm_types import Group, SwarmList, group"

# parsel's tests compare exact classes, so the list keeps `of=` itself and gets no subclass for it.
LIST_MEMBERS = """
def __init__(
    self, items: typing.Iterable[_SelectorType] = (), /, *, of: type[_SelectorType] | None = None
) -> None:
    super().__init__(items)
    self._of = of or typing.cast("type[_SelectorType]", Selector)

def __element_type__(self) -> type[_SelectorType]:
    return self._of

def __rebuild__(self, items: typing.Iterable[_SelectorType], /) -> Self:
    return type(self)(items, of=self._of)

__repr__ = list.__repr__
"""

SUBCLASS = '''
from typing import Self, assert_type

from parsel import Selector, SelectorList
from swarm_types import Group, element_type, group


class Shouting(Selector):
    """It has no list class of its own."""

    @group(name="getall")
    @classmethod
    def getall_all(cls, selectors: Group[Self]) -> list[str]:
        return [text.upper() for text in super().getall_all(selectors)]


PAGE = "<ul><li>cod</li><li>eel</li></ul>"
found = assert_type(Shouting(PAGE).css("ul").xpath("li/text()"), SelectorList[Shouting])
print("Selector:", Selector(PAGE).css("ul").xpath("li/text()").getall())
print("Shouting:", found.getall())
print("a slice:", found[1:].getall())
print("no match:", element_type(found.css("p").xpath("b")).__name__)
'''
EXPECTED = """\
Selector: ['cod', 'eel']
Shouting: ['COD', 'EEL']
a slice: ['EEL']
no match: Shouting
"""


def port(source: str) -> tuple[str, list[str]]:
    """Return the new text of `selector.py`, and the names of its group methods."""
    module = cst.parse_module(source)
    classes = {node.name.value: node for node in module.body if isinstance(node, cst.ClassDef)}
    collection, element = classes["SelectorList"], classes["Selector"]
    methods = list(_public_methods(collection))
    moved = element.body.with_changes(body=[*element.body.body, *map(_group_method, methods)])
    replacements: dict[cst.CSTNode, list[cst.CSTNode]] = {
        collection: [_swarm_class(collection)],
        element: [
            ensure_type(element.with_changes(body=moved).visit(_ElementTypes()), cst.ClassDef)
        ],
    }
    first = next(node for node in module.body if m.matches(node, m.If()))
    replacements[first] = [cst.parse_statement(IMPORT), first]
    body = [new for node in module.body for new in replacements.get(node, [node])]
    names = dict.fromkeys(method.name.value for method in methods)
    return module.with_changes(body=body).code, list(names)


def _public_methods(cls: cst.ClassDef) -> Iterator[cst.FunctionDef]:
    """Yield each definition, and again under the name of an alias such as `extract = getall`."""
    methods = [node for node in cls.body.body if isinstance(node, cst.FunctionDef)]
    yield from (method for method in methods if not method.name.value.startswith("_"))
    for line in cls.body.body:
        match line:
            case cst.SimpleStatementLine(body=[cst.Assign(targets=[alias], value=original)]):
                same = (method for method in methods if method.name.deep_equals(original))
                yield from (method.with_changes(name=alias.target) for method in same)


def _group_method(method: cst.FunctionDef) -> cst.FunctionDef:
    """Turn `def css(self, ...)` into `def css_all(cls, selectors, ...)`, called as `css`."""
    name = method.name.value
    kept = [each for each in method.decorators if not m.matches(each.decorator, m.Name("property"))]
    is_property = len(kept) < len(method.decorators)
    added = [f'group(name="{name}"{", property=True" * is_property})', "classmethod"]
    collection = cst.Param(
        cst.Name("selectors"), cst.Annotation(cst.parse_expression("Group[Self]"))
    )
    parameters = [cst.Param(cst.Name("cls")), collection, *method.params.params[1:]]
    node = method.with_changes(
        name=cst.Name(f"{name}_all"),
        decorators=[*kept, *(cst.Decorator(cst.parse_expression(each)) for each in added)],
        params=method.params.with_changes(params=parameters),
    )
    node = replace(node, m.Attribute(m.Name("self"), m.Name("__class__")), "cls.selectorlist_cls")
    node = replace(node, m.Name("self"), "selectors")
    return replace(node, m.Name("_SelectorType"), "Self")


def _swarm_class(cls: cst.ClassDef) -> cst.ClassDef:
    """Return what is left of `SelectorList`: its name, and its refusal to be pickled."""
    docstring, *members = cls.body.body
    kept = [node for node in members if m.matches(node, m.FunctionDef(m.Name("__getstate__")))]
    return cls.with_changes(
        bases=[replace(base, m.Name("list"), "SwarmList") for base in cls.bases],
        body=cls.body.with_changes(body=[docstring, *kept, *cst.parse_module(LIST_MEMBERS).body]),
    )


class _ElementTypes(m.MatcherDecoratableTransformer):
    """Passes `of=` wherever a list is made, in place of the subscript and of a cast."""

    @m.leave(m.Call(m.Attribute(attr=m.Name("selectorlist_cls"))))
    def pass_of(self, _: cst.Call, call: cst.Call) -> cst.BaseExpression:
        is_instance = m.matches(call.func, m.Attribute(m.Name("self")))
        element = cst.parse_expression("type(self)" if is_instance else "cls")
        return call.with_changes(args=[*call.args, cst.Arg(element, keyword=cst.Name("of"))])

    @m.leave(m.Call(args=[m.Arg(m.SimpleString('"SelectorList[Self]"')), m.Arg()]))
    def drop_cast(self, _: cst.Call, cast: cst.Call) -> cst.BaseExpression:
        return cast.args[1].value

    @m.leave(m.Assign([m.AssignTarget(m.Name("selectorlist_cls"))]))
    def drop_subscript(self, _: cst.Assign, assignment: cst.Assign) -> cst.Assign:
        return assignment.with_changes(value=ensure_type(assignment.value, cst.Subscript).value)


def main() -> None:
    with TemporaryDirectory() as work:
        parsel = Checkout(Path(work), "parsel", VERSION, [*REQUIREMENTS, *STUBS])
        path = parsel.root / "parsel" / "selector.py"
        ported, names = port(path.read_text(encoding="utf-8"))
        path.write_text(ported, encoding="utf-8")
        print("group methods:", *names)

        report = parsel.python("-m", "pytest", "-q", "tests", "--ignore=tests/benchmarks")
        print("parsel's tests:", report.splitlines()[-1].partition(" in ")[0])

        (parsel.root / "shouting.py").write_text(SUBCLASS, encoding="utf-8")
        shown = parsel.python("shouting.py")
        print(shown, end="")
        if shown != EXPECTED:
            sys.exit(f"the override did not survive; expected:\n{EXPECTED}")

        config = "[mypy]\nstrict = true\nfollow_imports = silent\nplugins = swarm_types.mypy\n"
        (parsel.root / "mypy.ini").write_text(config, encoding="utf-8")
        checked = "parsel/selector.py", "tests/test_selector.py", "tests/typing", "shouting.py"
        print("mypy:", parsel.python("-m", "mypy", *checked), end="")


if __name__ == "__main__":
    main()
