"""The probe refuses a mypy that lacks a name, and it lists every name that is used."""

import re
import textwrap

import pytest
from mypy.version import __version__ as mypy_version

from swarm_types import __version__
from swarm_types_mypy.internals import messages
from swarm_types_mypy.internals.probe import COMMAND_NEEDS, PLUGIN_NEEDS, probe, refusing

from . import mypy_names

REFUSAL = f"swarm-types {__version__} cannot use mypy {mypy_version}: "
FIX = (
    "; upgrade swarm-types, or install a mypy that it supports, as in: "
    'pip install "mypy>=1.20.2,<2.6"'
)
WITHOUT_WATCHERS = """
    names = {name: 1 for name in dir(mypy.errors.Errors) if name[0] != "_"}
    mypy.errors.Errors = type("Errors", (), names)
"""
CHANGES = {
    "mypy.errors.Errors._watchers": WITHOUT_WATCHERS,
    # Our modules read these as they load.
    "mypy.plugin.MethodSigContext": "del mypy.plugin.MethodSigContext",
    "mypy.plugin.Plugin": "del mypy.plugin.Plugin",
}
MYPY = "mypy.main.main()"
COMMAND = "from swarm_types_tools.cli import main\nraise SystemExit(main())"


def with_changed_mypy(project, change, start, *arguments):
    script = f"import mypy.main\n{textwrap.dedent(change)}\n{start}\n"
    project.write({"main.py": "import swarm_types\n", "odd.py": script})
    return project.python("odd.py", *arguments, "main.py")


@pytest.mark.parametrize("name", ["mypy.errors.Errors._watchers", "mypy.plugin.MethodSigContext"])
def test_mypy_that_lacks_a_name_is_refused_in_one_line(project, name):
    done = with_changed_mypy(project, CHANGES[name], MYPY, "--no-error-summary")
    (line,) = (done.stdout + done.stderr).splitlines()
    assert done.returncode == 2
    refusal = f"{REFUSAL}it lacks {name}{FIX}"
    assert line.endswith(f'Error importing plugin "swarm_types.mypy": {refusal}  [misc]')


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.parametrize(
    "command", ["run", "build --out dist", "explain", "scan", "stubs", "migrate"]
)
def test_command_refuses_that_mypy_in_one_line(project, command, name):
    if command == "migrate":
        pytest.importorskip("libcst", reason="the extra test-core leaves it out")
    # A command may run mypy in a process of its own.
    change = f"import mypy.main\n{textwrap.dedent(CHANGES[name])}"
    project.write({"main.py": "", "site/sitecustomize.py": change})
    env = project.env | {"PYTHONPATH": "site"}
    done = project.swarm_types(*command.split(), "main.py", env=env)
    assert done.stderr == f"swarm-types: error: {REFUSAL}it lacks {name}{FIX}\n"
    assert done.returncode == 2


def test_a_newer_mypy_that_has_every_name_is_accepted(project):
    done = with_changed_mypy(project, "mypy.version.__version__ = '9.0.0'", COMMAND, "run")
    assert (done.stderr, done.returncode) == ("", 0)


@pytest.mark.parametrize(
    ("place", "present", "absent"),
    [
        ("nodes", "LDEF", "XDEF"),  # Its value is 0.
        ("nodes:Var", "line", "row"),
        ("nodes", "SymbolTableNode(no_serialize)", "SymbolTableNode(serialize)"),
        ("errors:Errors", "report(severity)", "report(gravity)"),
    ],
)
def test_the_probe_tells_names_and_parameters_apart(place, present, absent):
    with pytest.raises(ImportError) as raised:
        probe({place: f"{present} {absent}"})
    assert str(raised.value) == f"{REFUSAL}it lacks mypy.{place.replace(':', '.')}.{absent}{FIX}"


def test_mypy_that_keeps_its_messages_in_another_form_is_refused(monkeypatch):
    read = messages.message_of
    monkeypatch.setattr(messages, "message_of", lambda row: read((*row, "one more field")))
    expected = re.escape(f"{REFUSAL}it keeps its messages in another form{FIX}")
    with pytest.raises(ImportError, match=expected), refusing():
        messages.try_out()


# What mypy's own plugins import, and so what may be used outside `internals`.
OPEN_MODULES = """applytype constraints erasetype errorcodes expandtype lookup maptype nodes options
    plugin solve subtypes typeops types typevars version"""
OPEN_NAMES = {
    "mypy.messages.format_type",
    "mypy.messages.format_type_distinctly",
    "mypy.util.correct_relative_import",
    # The commands pass these two about, as `Source` and `Files` of `internals.library`.
    "mypy.modulefinder.BuildSource",
    *(f"mypy.modulefinder.BuildSource.{name}" for name in ("base_dir", "module", "path")),
    *(
        f"mypy.fscache.FileSystemCache.{name}"
        for name in ("exists", "isfile", "listdir", "read", "stat_or_none")
    ),
}
SAMPLE = """
    from typing import Any
    from mypy import nodes, types
    from mypy.errorcodes import LITERAL_REQ
    from mypy.options import Options
    from mypy.plugin import Plugin

    class Ours(Plugin):
        def get_metaclass_hook(self, fullname: str) -> None:
            self.python_version
            super().get_base_class_hook(fullname)

    def use(one: nodes.AwaitExpr | nodes.YieldExpr, node: nodes.Node, anything: Any) -> None:
        one.expr
        getattr(node, "if_expr", None)
        anything.begin_index
        nodes.Block([], is_unreachable=True).end_line = types.TypeOfAny.suggestion_engine
        Options().per_module_options["a"]["warn_no_return"] = True
        match node:
            case nodes.AssertStmt(msg=None): ...
"""
IN_SAMPLE = """
    errorcodes.LITERAL_REQ options.Options plugin.Plugin
    plugin.Plugin.get_metaclass_hook plugin.Plugin.python_version plugin.Plugin.get_base_class_hook
    nodes.AwaitExpr nodes.YieldExpr nodes.Node nodes.AwaitExpr.expr nodes.YieldExpr.expr
    nodes.ConditionalExpr.if_expr nodes.SliceExpr.begin_index
    nodes.Block nodes.Block(is_unreachable) nodes.Block.end_line
    types.TypeOfAny types.TypeOfAny.suggestion_engine
    options.Options.per_module_options options.Options.warn_no_return
    nodes.AssertStmt nodes.AssertStmt.msg
"""


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    """What each of our modules uses, and what `SAMPLE` does."""
    sample = tmp_path_factory.mktemp("probe") / "sample.py"
    sample.write_text(textwrap.dedent(SAMPLE))
    ours = mypy_names.uses_by_module([*mypy_names.folders(), str(sample)])
    return ours, ours.pop("sample")


def test_each_kind_of_use_is_found(uses):
    assert set(map(str, uses[1])) == {f"mypy.{name}" for name in IN_SAMPLE.split()}


def test_the_probe_lists_just_the_names_that_are_used(uses):
    for needs, used in zip((PLUGIN_NEEDS, COMMAND_NEEDS), mypy_names.tables(uses[0]), strict=True):
        listed = {(place, name) for place, names in needs.items() for name in names.split()}
        # The oldest mypy infers other types in our code, and so sees a few uses less.
        unused = set() if mypy_version.startswith("1.") else listed - used
        assert (used - listed, unused) == (set(), set()), f"run: python {mypy_names.__file__}"


def test_only_internals_uses_a_private_name(uses):
    outside = set().union(*(used for module, used in uses[0].items() if ".internals" not in module))
    private = {
        str(use).partition("(")[0]
        for use in outside
        if use.place.partition(":")[0] not in OPEN_MODULES.split() or use.name.startswith("_")
    }
    assert private <= OPEN_NAMES
