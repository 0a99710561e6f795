"""After each edit, a warm run, the daemon and parallel checking print what a cold run prints."""

import os
import re
import shutil
import time

import pytest
from mypy.version import __version__ as mypy_version

HEAD = "from collections.abc import *\nfrom typing import Self\nfrom swarm_types import *\n"
CONFIG = """
    [tool.mypy]
    plugins = ["swarm_types.mypy"]
    strict = true
    local_partial_types = true
    files = ["pkg"]

    [[tool.mypy.overrides]]
    module = "pkg.gated"
    enable_error_code = ["swarm-plain-call"]

    [[tool.mypy.overrides]]
    module = "pkg.compiled"
    disable_error_code = ["swarm-plain-call"]
"""


def method(name="attack", takes="Group[Self]", gives="int", options=""):
    return (
        f"    @group{options}\n    @classmethod\n"
        f"    def {name}(cls, school: {takes}) -> {gives}:\n        raise NotImplementedError\n"
    )


def fish(body=""):
    text = (
        f"{HEAD}from pkg.aliases import Many\nclass Fish:\n    weight = 1\n{body}class Bird: ...\n"
    )
    return {"pkg/fish.py": text}


def herring(body="", base="Fish"):
    text = f"{HEAD}from pkg.fish import {base}\nclass Herring({base}):\n    fins = 2\n{body}"
    return {"pkg/herring.py": text}


def extension(gives="int", name="total"):
    return {
        "pkg/sums.py": f"{HEAD}from pkg.fish import Fish\n@extend(Fish)\n"
        f"def {name}(school: Iterable[Fish]) -> {gives}:\n    raise NotImplementedError\n"
    }


def caller(module, *lines, imports=""):
    """A module that never names the classes whose group methods it calls."""
    body = "".join(f"    {line}\n" for line in lines)
    return {f"pkg/{module}.py": f"from pkg.source import *\n{imports}\ndef use() -> None:\n{body}"}


CALLS = "reveal_type(swarm().attack())", "reveal_type(swarm().total())"
FIRST = {
    "pyproject.toml": CONFIG,
    "pkg/__init__.py": "",
    "pkg/aliases.py": f"{HEAD}Many = Collection[object]",
    "pkg/source.py": f"{HEAD}from pkg.herring import Herring\n"
    "def swarm() -> Swarm[Herring]:\n    return Swarm[Herring]([])\n"
    "def plain() -> list[Herring]:\n    return []\n",
    **fish(),
    **herring(),
    **caller("app", *CALLS),
    **caller("gated", "plain().attack()"),
    **caller("compiled", "plain().attack() + 1"),
    **caller("quiet", "plain().attack(1)  # type: ignore[attr-defined]"),
}

# Each edit, and a piece of output that shows it had its effect.
EDITS = [
    ("start", FIRST, 'app.py:4: error: "Swarm[Herring]" has no attribute "attack"'),
    ("add a method", fish(method()), "quiet.py:4: error: Too many arguments"),
    ("re-sign it", fish(method(gives="str")), "compiled.py:4: error: Unsupported operand"),
    ("take an alias", fish(method(takes="Many")), "gated.py:4: error: Group method"),
    ("change the alias", {"pkg/aliases.py": f"{HEAD}Many = set[object]"}, '"set[object]", not'),
    ("rename it", fish(method("charge")), 'compiled.py:4: error: "list[Herring]" has no attr'),
    ("give it a name", fish(method("charge", options='(name="attack")')), "app.py:4: note: Rev"),
    ("make it a property", fish(method(options="(property=True)")), '"int" not callable'),
    ("override it badly", herring(method()), "must keep property=True"),
    ("mend the base", fish(method()), "gated.py:4: error: Group method"),
    ("move it down", fish() | herring(method(gives="bool")), 'bool"'),
    ("move it up", fish(method(gives="complex")) | herring(), 'complex"'),
    ("change a base", herring(base="Bird"), 'gated.py:4: error: "list[Herring]" has no attr'),
    ("change it back", herring(), 'complex"'),
    ("add an extension", extension(), 'add "import pkg.sums"'),
    ("import it", caller("app", *CALLS, imports="import pkg.sums"), "app.py:5: note: Revealed"),
    ("re-sign the extension", extension("bytes"), 'bytes"'),
    ("clash with it", herring(method("total")), "app.py:5: error: Group method"),
    ("end the clash", herring(), 'bytes"'),
    ("drop its import", caller("app", *CALLS), 'add "import pkg.sums"'),
    ("rename the extension", extension(name="mass"), 'has no attribute "total"'),
    ("edit only the caller", caller("app", "swarm().attack(1)", "swarm().mass()"), "Too many"),
    ("delete the extension", {"pkg/sums.py": None}, 'has no attribute "mass"'),
    ("restore it", extension() | caller("app", *CALLS, imports="import pkg.sums"), 'int"'),
    ("delete it while imported", {"pkg/sums.py": None}, 'has no attribute "total"'),
    ("remove the method", fish(), 'compiled.py:4: error: "list[Herring]" has no attr'),
]


def sea(kipper="Cod"):
    bases = {"Fish": "", "Herring": "Fish", "Cod": "Fish", "Both": "Cod, Herring", "Kipper": kipper}
    return {"pkg/sea.py": "".join(f"class {cls}({bases[cls]}): ...\n" for cls in bases)}


def sums(module, **gives):
    """A module with the extension `total` on each class named. That on `Fish` is the first."""
    text = f"{HEAD}from pkg import sea\n" + "from pkg.sums import total\n" * (module != "sums")
    for cls, result in gives.items():
        name, options = ("total", "") if cls == "Fish" else (cls.lower(), ", overrides=total")
        text += f"@extend(sea.{cls}{options})\n"
        text += f"def {name}(school: Iterable[sea.{cls}]) -> {result}: raise NotImplementedError\n"
    return {f"pkg/{module}.py": text}


# The module that makes the swarm never imports `pkg.sums`.
MAKER = {
    "pyproject.toml": CONFIG,
    "pkg/__init__.py": "",
    "pkg/app.py": f"{HEAD}import pkg.more\nfrom pkg.sea import Both\n"
    "def make() -> None:\n    reveal_type(SwarmList[Both]().total())\n",
}
OVERRIDE_EDITS = [
    ("start", MAKER | sea() | sums("sums", Fish="object") | sums("more", Cod="int"), 'int"'),
    ("override beside it", sums("sums", Fish="object", Herring="str"), "runs in place of"),
    ("mend that", sums("sums", Fish="object", Herring="int"), 'int"'),
    ("override below it", sums("sums", Fish="object", Kipper="str"), "which overrides it"),
    ("move that class away", sea("Fish"), 'int"'),
    ("move it back", sea(), "which overrides it"),
    ("re-sign the lower one", sums("sums", Fish="object", Kipper="bool"), 'int"'),
]


def rival(cls):
    text = f"{HEAD}from pkg import sea\n@extend(sea.{cls})\n"
    return {"pkg/rival.py": f"{text}def total(school: Iterable[sea.{cls}]) -> None: ...\n"}


def hybrid(bases):
    return {"pkg/hybrid.py": f"from pkg import sea\nclass Hybrid({bases}): ...\n"}


def strangers(crab=""):
    return {"pkg/sea.py": f"class Fish: ...\nclass Shell: ...\nclass Crab({crab}): ...\n"}


RIVALS = MAKER | {
    "pkg/app.py": f"{HEAD}import pkg.hybrid, pkg.rival, pkg.sums\nfrom pkg.sea import Fish\n"
    "def use(school: SwarmList[Fish]) -> None:\n    reveal_type(school.total())\n"
}
RIVALS |= strangers() | sums("sums", Fish="int") | rival("Shell") | hybrid("sea.Fish")
RIVAL_EDITS = [
    ("start", RIVALS, 'int"'),
    ("let them meet", hybrid("sea.Fish, sea.Shell"), 'may be "Hybrid"'),
    ("part them", hybrid("sea.Fish, sea.Crab"), 'int"'),
    ("let them meet through a base", strangers("Shell"), 'may be "Hybrid"'),
    ("part them again", strangers(), 'int"'),
    ("move the rival", rival("Crab"), 'may be "Hybrid"'),
]


def neighbour(name):
    text = f"{HEAD}from pkg import sea\n@extend(sea.Fish)\n"
    return {"pkg/neighbour.py": f"{text}def {name}(school: Iterable[sea.Fish]) -> None: ...\n"}


def ledger(body):
    return {"pkg/base.py": f"{HEAD}class Base(SwarmList[int]):\n    {body}\n"}


# The caller imports neither the rival, nor the base whose constructor decides a slice's type.
DISTANT = MAKER | {
    "pkg/ledger.py": "from pkg.base import Base\nclass Ledger(Base): ...\n",
    "pkg/app.py": f"{HEAD}import pkg.sums\nfrom pkg.ledger import Ledger\n"
    "from pkg.sea import Fish\ndef use(school: Swarm[Fish], ledger: Ledger) -> None:\n"
    "    reveal_type((school.total(), ledger[:]))\n",
}
DISTANT_EDITS = [
    ("start", DISTANT | strangers() | sums("sums", Fish="int") | ledger("pass"), "Ledger]"),
    ("add a rival to the package", neighbour("total"), "has the rival"),
    ("rename the rival", neighbour("mass"), "int, pkg.ledger"),
    ("name it back", neighbour("total"), "has the rival"),
    ("delete it", {"pkg/neighbour.py": None}, "int, pkg.ledger"),
    ("restore it without the extension", {"pkg/neighbour.py": HEAD}, "int, pkg.ledger"),
    ("give that module the rival", neighbour("total"), "has the rival"),
    ("take the rival out", {"pkg/neighbour.py": HEAD}, "int, pkg.ledger"),
    ("add a constructor", ledger("def __init__(self) -> None: ..."), "SwarmList[int]]"),
    ("remove it", ledger("pass"), "Ledger]"),
]

PICK = (
    "    @overload\n    @classmethod\n    def pick(cls, rows: Group[Self], key: {}) -> int: ...\n"
)
ONE_PICK = (
    "    @groupmethod\n    def pick(cls, rows: Group[Self], key: int | str) -> int: return 0\n"
)
TWO_PICKS = PICK.format("int") + PICK.format("str") + ONE_PICK


def rows(base=ONE_PICK, override="    pass\n"):
    """`Rows` is an element and a collection, so `pick` on it is a group call."""
    head = f"{HEAD}from typing import overload\n"
    return {
        "pkg/row.py": f"{head}class Row:\n{base}",
        "pkg/rows.py": f"{head}from pkg.row import Row\n"
        f"class Rows(Row, SwarmList[Row]):\n{override}",
    }


def referrer(more=""):
    return {"pkg/app.py": f"from pkg.rows import Rows\nreveal_type(Rows().pick)\n{more}"}


# Only the end of the module finds an overloaded group method that is named and not called.
REFUSED = 'app.py:2: error: Group method "pick" is overloaded'
ACCEPTED = 'app.py:2: note: Revealed type is "def (key: '
ENDING_EDITS = [
    ("start", MAKER | rows() | referrer(), ACCEPTED),
    ("overload it", rows(TWO_PICKS), REFUSED),
    ("add a comment to the caller", referrer("# More.\n"), REFUSED),
    ("drop the overloads", rows() | referrer(), ACCEPTED),
    ("overload an override", rows(override=TWO_PICKS.replace("group", "class")), REFUSED),
]


def goods(body="cents: int", base="object"):
    return {"pkg/goods.py": f"from pkg.money import Money\nclass Good({base}):\n    {body}\n"}


def money(base="int"):
    return {"pkg/money.py": f"class Money({base}): ...\n"}


def priced(member="cents: int", row="Priced"):
    text = f"""
        from typing import Protocol, TypeAlias
        class Priced(Protocol):
            @property
            def {member.replace(":", "(self) ->")}: ...
        Row: TypeAlias = {row}
    """
    return {"pkg/priced.py": text}


STRUCTURAL = {
    "pkg/fees.py": "from pkg.goods import Good\nclass Fee(Good): ...\n",
    "pkg/taxes.py": """
        from collections.abc import Iterable
        from pkg.priced import Row
        from swarm_types import extend
        @extend(Row)
        def tax(items: Iterable[object]) -> bytes:
            return b""
    """,
    "pkg/app.py": """
        from pkg import taxes
        from pkg.fees import Fee
        from swarm_types import Swarm
        def ask(fees: Swarm[Fee]) -> None:
            reveal_type(fees.tax())
    """,
}
FITS, UNFIT = 'app.py:5: note: Revealed type is "b', 'app.py:5: error: "Swarm[Fee]" has no'
STRUCTURAL_EDITS = [
    ("start", MAKER | STRUCTURAL | money() | goods("pass") | priced(), UNFIT),
    ("give a base the member", goods("cents: Money"), FITS),
    ("change the base of the member's type", money("str"), UNFIT),
    ("change the protocol's member", priced("cents: str"), FITS),
    ("rename the protocol's member", priced("price: str"), UNFIT),
    ("extend a union", priced("price: str", "Priced | int"), UNFIT),
    ("inherit a member of the union", goods("pass", "int"), FITS),
    ("drop that member", priced("price: str", "Priced | None"), UNFIT),
]


def by_file(lines, how="cold"):
    """Return the lines to compare with the output of `how`. Files come in any order."""
    # With or without a plugin, the daemon looks for these only in the edited files.
    kept = [line for line in lines if how != "daemon" or not line.endswith("[unused-ignore]")]
    return sorted(kept, key=lambda line: line.partition(":")[0])


@pytest.fixture
def dmypy(project):
    def run():
        done = project.python("-P", "-m", "mypy.dmypy", "run", "--", "--no-error-summary")
        assert not done.stderr
        return [line for line in done.stdout.splitlines() if line != "Daemon started"]

    yield run
    project.python("-P", "-m", "mypy.dmypy", "kill")


@pytest.fixture
def cold(project, tmp_path):
    """Runs mypy with no cache of the project. Its cache of the libraries has never met one."""
    project.configure({"pyproject.toml": CONFIG}, "mypy")
    libraries = (project.root / ".mypy_cache").rename(tmp_path / "libraries")

    def run():
        copy = shutil.copytree(libraries, tmp_path / "copy")
        lines = project.mypy("--cache-dir", copy)
        shutil.rmtree(copy)
        return lines

    return run


@pytest.mark.parametrize(
    "edits",
    [
        pytest.param(EDITS, id="methods", marks=pytest.mark.longest),
        pytest.param(OVERRIDE_EDITS, id="overrides"),
        pytest.param(RIVAL_EDITS, id="rivals", marks=pytest.mark.slow),
        pytest.param(DISTANT_EDITS, id="distant", marks=pytest.mark.slow),
        pytest.param(STRUCTURAL_EDITS, id="structural", marks=pytest.mark.slow),
        pytest.param(ENDING_EDITS, id="ending", marks=pytest.mark.slow),
    ],
)
def test_every_way_to_run_mypy_agrees_after_every_edit(project, cold, dmypy, edits):
    runs = {"warm": project.mypy, "daemon": dmypy}
    if not mypy_version.startswith("1."):
        runs["parallel"] = lambda: project.mypy("-n", "2", "--cache-dir", ".parallel")
    start = time.time()
    for step, (edit, files, effect) in enumerate(edits):
        project.write(files)
        for name in filter(files.get, files):
            os.utime(project.root / name, (start + 2 * step,) * 2)  # mypy compares whole seconds.
        expected = by_file(cold())
        assert effect in "\n".join(expected), edit
        for how, run in runs.items():
            assert by_file(run(), how) == by_file(expected, how), f"{how}, after: {edit}"
    # The first warm run had no cache at all. The last edit gets such a run too.
    assert by_file(project.mypy("--cache-dir", os.devnull)) == expected


def test_end_of_a_module_comes_after_its_deferred_functions(project):
    deferred = "def f() -> object: return later.pick\nlater = Rows()\n"
    project.configure(MAKER | rows(TWO_PICKS) | referrer(deferred), "mypy")
    assert 'app.py:3: error: Group method "pick" is overloaded' in "".join(project.mypy())


def checked_again(project):
    """Run mypy, and return the project's modules that it did not take from its cache."""
    log = project.python("-P", "-m", "mypy", "-v").stderr
    return re.findall(r"Scheduling SCC singleton \((pkg\S*)\)", log)


def test_warm_runs_stop_checking_a_module_that_an_extension_may_affect(project):
    files = DISTANT | strangers() | sums("sums", Fish="int") | ledger("pass") | neighbour("total")
    project.configure(files, "mypy")
    expected = project.mypy()
    assert "pkg.app" in checked_again(project)
    assert checked_again(project) == []
    assert project.mypy() == expected


def test_rival_is_reported_although_the_run_that_first_met_it_stopped_early(project):
    files = DISTANT | strangers() | sums("sums", Fish="int") | ledger("pass")
    project.configure(files, "mypy")
    assert "has the rival" not in "".join(project.mypy() + project.mypy())
    # mypy finds this error only as it analyses the module, before it comes to the caller.
    project.write(neighbour("total") | ledger("break"))
    assert '"break" outside loop' in "".join(project.mypy())
    project.write(ledger("pass"))
    assert "has the rival" in "".join(project.mypy())


def test_hint_is_added_to_an_error_from_a_run_that_did_not_see_the_package(project):
    def user(name):
        return {"pkg/app.py": f"from pkg.sea import Fish\n[Fish()].{name}()\n"}

    project.configure(MAKER | strangers() | sums("sums", Fish="int") | user("copy"), "mypy")
    assert project.mypy() == project.mypy() == []
    project.write(user("total"))
    assert "import pkg.sums" not in "".join(project.mypy("pkg/app.py"))
    assert "import pkg.sums" in "".join(project.mypy())


@pytest.mark.skipif(
    mypy_version.startswith("1."), reason="even without a plugin, its daemon takes Swarm for Any"
)
def test_daemon_sees_a_project_start_to_use_the_package(project, dmypy):
    # Even without a plugin, mypy 2.5's daemon crashes if an edit first brings in these modules.
    project.write({"pyproject.toml": CONFIG, "pkg/__init__.py": "import inspect, threading"})
    assert dmypy() == []
    project.write(FIRST | fish(method()))
    assert by_file(dmypy(), "daemon") == by_file(project.mypy(), "daemon") != []
