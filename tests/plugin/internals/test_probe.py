"""The probe refuses a mypy that lacks a private part, and it lists every part that is used."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

import pytest
from mypy import build, nodes, types
from mypy.find_sources import create_source_list
from mypy.options import Options
from mypy.server.subexpr import get_subexpressions
from mypy.version import __version__ as mypy_version

from swarm_types import __version__
from swarm_types_mypy.internals import messages
from swarm_types_mypy.internals.probe import COMMAND_NEEDS, PLUGIN_NEEDS, refusing

REFUSAL = f"swarm-types {__version__} needs mypy 1.20.2 to 2.5, and this is {mypy_version}: "
FIX = '; install the extra "mypy" of swarm-types to get one'
WITHOUT_WATCHERS = """
    import types, mypy.errors, mypy.main
    names = {name: 1 for name in dir(mypy.errors.Errors) if name[0] != "_"}
    mypy.errors.Errors = type("Errors", (), names)
"""
LACK = "it lacks mypy.errors.Errors._watchers"


def test_mypy_that_lacks_a_private_attribute_is_refused_in_one_line(project):
    project.write({"main.py": "", "odd.py": WITHOUT_WATCHERS + "    mypy.main.main()\n"})
    done = project.python("odd.py", "--no-error-summary", "main.py")
    (line,) = (done.stdout + done.stderr).splitlines()
    assert done.returncode == 2
    assert line.endswith(f'Error importing plugin "swarm_types.mypy": {REFUSAL}{LACK}{FIX}  [misc]')


@pytest.mark.parametrize("command", ["run", "scan", "stubs", "migrate"])
def test_command_refuses_that_mypy_in_one_line(project, command):
    if command == "migrate":
        pytest.importorskip("libcst", reason="the extra test-core leaves it out")
    start = "    from swarm_types_tools.cli import main\n    raise SystemExit(main())\n"
    project.write({"main.py": "", "odd.py": WITHOUT_WATCHERS + start})
    done = project.python("odd.py", command, "main.py")
    assert (done.returncode, done.stderr) == (2, f"swarm-types: error: {REFUSAL}{LACK}{FIX}\n")


def test_mypy_that_keeps_its_messages_in_another_form_is_refused(monkeypatch):
    read = messages.message_of
    monkeypatch.setattr(messages, "message_of", lambda row: read((*row, "one more field")))
    expected = re.escape(f"{REFUSAL}it keeps its messages in another form{FIX}")
    with pytest.raises(ImportError, match=expected), refusing():
        messages.try_out()


# What mypy's own plugins import, and so what a plugin may count on.
OPEN_MODULES = """applytype constraints erasetype errorcodes expandtype lookup maptype nodes options
    plugin solve subtypes typeops types typevars version"""
OPEN = {f"mypy.{name}" for name in OPEN_MODULES.split()}
OPEN_NAMES = {
    "mypy.messages.format_type",
    "mypy.messages.format_type_distinctly",
    "mypy.util.correct_relative_import",
    # The commands pass these two about, as `Source` and `Files` of `internals.library`.
    *(f"mypy.modulefinder.BuildSource.{name}" for name in ("base_dir", "module", "path")),
    *(f"mypy.fscache.FileSystemCache.{name}" for name in ("isfile", "read")),
}


def private_uses(tree, types_of):
    """Yield the full name of each private function, class and attribute of mypy in `tree`."""
    for expression in get_subexpressions(tree):
        node = getattr(expression, "node", None)
        if isinstance(node, nodes.FuncDef | nodes.Decorator | nodes.OverloadedFuncDef):
            module, name = node.fullname.rpartition(".")[::2]
            fullname = node.fullname
        elif isinstance(expression, nodes.MemberExpr):
            owner = types.get_proper_type(types_of.get(expression.expr))
            cls = isinstance(owner, types.Instance) and owner.type
            if not (cls and cls.get(expression.name)):
                continue
            module, name = cls.module_name, expression.name
            fullname = f"{cls.fullname}.{name}"
        else:
            continue
        is_open = fullname in OPEN_NAMES or (module in OPEN and not name.startswith("_"))
        if fullname.startswith("mypy.") and not is_open:
            yield fullname


def test_every_private_use_is_in_internals_and_is_probed():
    options = Options()
    options.export_types = options.preserve_asts = True
    options.cache_dir = os.devnull
    options.per_module_options = {
        "mypy.*": {"preserve_asts": False},  # Or mypy would check its own function bodies.
        "libcst.*": {"follow_imports": "skip"},
        "pytest.*": {"follow_imports": "skip"},
        "_pytest.*": {"follow_imports": "skip"},
    }
    packages = "swarm_types_mypy", "swarm_types_tools"
    folders = [str(Path(find_spec(name).origin).parent) for name in packages]
    sources = create_source_list(folders, options)
    result = build.build(sources, options)
    inside, outside = set(), set()
    for source in sources:
        found = inside if ".internals" in source.module else outside
        found.update(private_uses(result.files[source.module], result.types))
    probed = {
        f"mypy.{place.replace(':', '.')}.{name.partition('.')[0]}"
        for needs in (PLUGIN_NEEDS, COMMAND_NEEDS)
        for place, names in needs.items()
        for name in names.split()
    }
    assert "mypy.errors.Errors._watchers" in inside
    assert (outside, inside - probed) == (set(), set())
