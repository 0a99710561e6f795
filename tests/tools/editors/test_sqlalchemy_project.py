"""Relationships, scopes, results and streams, as each checker sees them."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

SHOP = Path(__file__).with_name("shop")
EDITORS = ["pyright", "ty", "pyrefly"]
LIBRARIES = ".swarm-types/typeshed/libraries"


def assert_only_mistakes_are_errors(workspace, checker):
    found = getattr(workspace, checker)()
    marks = "# wrong", "# wrongly assigned" if checker == "pyright" else "# inexact"
    assert set(found) == set().union(*map(workspace.marked, marks)), found


@pytest.mark.parametrize("checker", [pytest.param("pyright", marks=pytest.mark.slow), *EDITORS[1:]])
def test_with_plain_only_the_mistakes_are_errors(plain_shop, checker):
    assert_only_mistakes_are_errors(plain_shop, checker)


def test_command_names_the_settings_for_the_library(plain_shop):
    assert plain_shop.output.endswith(
        f'\n\nFor group calls on SQLAlchemy\'s results and statements, add "{LIBRARIES}" to\n'
        "pyright's extraPaths, ty's extra-paths and pyrefly's search-path. Once pyright has "
        'extraPaths, it\nsearches "src" only if that is among them.\n'
    )


@pytest.mark.slow
def test_mypy_finds_the_same_mistakes(plain_shop):
    mistakes = plain_shop.marked("# wrong") | plain_shop.marked("# wrongly assigned")
    assert plain_shop.mypy("--strict", ".").keys() == mistakes


@pytest.mark.slow
def test_stub_alone_serves_relationships_and_lazy_swarms(workspace):
    ignore = shutil.ignore_patterns("compiled.py", "completed.py")
    shutil.copytree(SHOP, workspace.root, dirs_exist_ok=True, ignore=ignore)
    workspace.write_stubs()
    for checker in EDITORS:
        assert_only_mistakes_are_errors(workspace, checker)


@pytest.mark.slow
def test_without_a_stub_models_and_scopes_have_no_false_error(workspace):
    uses = "from models import Line, Session, select\nSession().scalars(select(Line).later())\n"
    imports = "from sqlalchemy.orm import Session\nfrom swarm_types.sqlalchemy import select\n"
    workspace.write({"models.py": imports + (SHOP / "models.py").read_text(), "uses.py": uses})
    assert [getattr(workspace, checker)() for checker in EDITORS] == [{}, {}, {}]


@pytest.mark.slow
def test_name_stays_off_a_stream_or_a_result_on_which_it_is_taken(workspace):
    shutil.copy(SHOP / "models.py", workspace.root)
    workspace.write({"taken.py": TAKEN})
    advice = "call it on a swarm or its class there, or give it another name"
    assert workspace.write_plain_stubs().splitlines()[2:4] == [
        'Editors will not find "collected" on AsyncIterator or AsyncIterable, '
        f"as taken.Lines has an attribute of that name; {advice}",
        'Editors will not find "listed" on ScalarResult, '
        f"as taken.py:9 tests for that name; {advice}",
    ]


TAKEN = """\
from collections.abc import AsyncIterator
from sqlalchemy import ScalarResult
from models import Line

class Lines(AsyncIterator[Line]):
    collected: int = 0

def has_list(result: ScalarResult[Line]) -> bool:
    return hasattr(result, "listed")
"""


@pytest.mark.longest
def test_checkers_say_the_same_of_other_code_that_uses_the_library(workspace):
    """SQLAlchemy ships tests of its dialects, which use results and statements in many ways."""
    suite = Path(find_spec("sqlalchemy").origin).parent / "testing/suite"
    for name in "test_results.py", "test_select.py":
        text = (suite / name).read_text().replace("from ...", "from sqlalchemy.")
        text = text.replace("from ..", "from sqlalchemy.testing.").replace(". import", " import")
        workspace.write({name: text})
    shutil.copy(SHOP / "models.py", workspace.root)
    workspace.write({"rows.py": ROWS})
    workspace.write_plain_stubs("models.py", "rows.py")
    before = {checker: workspace.said_by(checker) for checker in EDITORS}
    workspace.search_libraries()
    assert {checker: workspace.said_by(checker) for checker in EDITORS} == before
    assert all(len(said) > 20 for said in before.values())


ROWS = """\
from typing import reveal_type
from sqlalchemy import Connection, select, union
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Session, aliased
from models import Line

async def use(connection: Connection, session: Session, streams: AsyncSession, anything: object):
    statement = select(Line.id, Line.position).where(Line.id > 1).limit(1)
    reveal_type(statement)
    reveal_type(statement.subquery().c.id)
    reveal_type(statement.cte().alias())
    reveal_type(select(Line.id).scalar_subquery())
    reveal_type(union(statement, statement))
    reveal_type(aliased(Line, statement.subquery()))
    reveal_type(connection.execute(statement).one())
    reveal_type(connection.execute(statement).mappings().all())
    reveal_type(session.execute(statement).all())
    reveal_type(session.scalars(select(Line)).first())
    reveal_type(await (await streams.stream(statement)).one())
    reveal_type(await (await streams.stream_scalars(select(Line))).all())
    statement.misspelt
    session.scalars(statement).misspelt
    anything.listed
"""
