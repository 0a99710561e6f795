"""A site that cannot be compiled is an error with its file, its line and what to write."""

SEA = """
    from collections.abc import Iterable
    from typing import Self
    from swarm_types import group

    class Fish:
        @group
        @classmethod
        def who(cls, school: Iterable[Self]) -> str:
            return cls.__name__

        @group(property=True)
        @classmethod
        def kind(cls, school: Iterable[Self]) -> str:
            return cls.__name__

        @group
        @classmethod
        def first(cls, school: list[Self]) -> Self:
            return school[0]

    class Herring(Fish): ...
    class Cod(Fish): ...
"""

NO_NAME = (
    'its element class "Own" has no name in this scope; move the class to the top level, or make '
    'the receiver a "Swarm"  [swarm-element]'
)


def test_no_site_is_compiled_on_a_guess(project):
    main = """
        from typing import TypeVar
        from sea import Cod, Fish, Herring
        print("ran")
        T = TypeVar("T", Herring, Cod)
        def two(school: list[T]) -> str:
            return school.who()
        def shadowed() -> None:
            class Own(Fish): ...
            school = [Own()]
            def inner(Own: int) -> str:
                return school.who()
        class Keeper:
            def __init__(self) -> None:
                class Own(Fish): ...
                self.school = [Own()]
            def ask(self) -> str:
                return self.school.who()
        def matches(school: list[Fish], text: str) -> None:
            match text:
                case school.kind: ...
    """
    project.write({"sea.py": SEA, "main.py": main})
    expected = [
        'main.py:6: error: Cannot compile "who": it has two element types here, "Herring" and '
        '"Cod"; declare the receiver with one, or make it a "Swarm", which knows its own  '
        "[swarm-element]",
        'main.py:11: error: Cannot compile "who": "Own", its element class, is bound to something '
        "else here; rename that  [swarm-element]",
        f'main.py:17: error: Cannot compile "who": {NO_NAME}',
        'main.py:20: error: Cannot compile "kind": a pattern takes only dotted names; compare '
        "with it in a guard  [swarm-element]",
        "Found 4 errors in 1 file (checked 1 source file)",
    ]
    # The second command finds the sites in mypy's cache.
    for command in ["run", "main.py"], ["build", "main.py", "--out", "dist"]:
        done = project.swarm_types(*command)
        assert (done.stderr.splitlines(), done.stdout, done.returncode) == (expected, "", 1)
    assert not (project.root / "dist").exists()


def test_a_bad_group_call_counts_only_where_the_projects_mypy_reports_it(project):
    bad = "import sea\nwrong: int = ''\nif wrong:\n    {sea.Cod()}.first()\n"
    project.write({"sea.py": SEA, "bad.py": bad, "main.py": "print(__import__('bad').__name__)"})
    assert project.swarm_types("run", "main.py").stderr.splitlines()[-2:] == [
        "ImportError: bad cannot be compiled:",
        'bad.py:4: error: Group method "first" of "Cod" needs a "list[Cod]", not "set[Cod]"  '
        "[swarm-container]",
    ]
    project.write({"bad.py": f"# mypy: ignore-errors\n{bad}"})
    done = project.swarm_types("run", "main.py")
    assert (done.stderr, done.stdout) == ("", "bad\n")


def test_a_chain_longer_than_source_can_nest_runs_and_is_refused_by_build(project):
    main = """
        import swarm_types
        @swarm_types.extend(int)
        def same(numbers: list[int]) -> list[int]:
            return numbers
        print([1]{chain})
    """
    project.write({"main.py": main.format(chain=".same()" * 210)})
    assert project.swarm_types("run", "main.py").stdout == "[1]\n"
    done = project.swarm_types("build", "main.py", "--out", "dist")
    assert done.stderr == (
        "swarm-types: error: main.py:5: this is nested too deeply to compile; "
        "move a part of it to a variable\n"
    )


def test_a_pattern_is_refused_in_a_file_whose_lines_end_in_carriage_returns(project):
    lines = [
        "from sea import Fish",
        "def matches(school: list[Fish], text: str) -> None:",
        "    match text:",
        "        case school.kind: ...",
    ]
    project.write({"sea.py": SEA, "main.py": "\r".join(lines).encode()})
    done = project.swarm_types("run", "main.py")
    assert done.stderr.splitlines() == [
        'main.py:4: error: Cannot compile "kind": a pattern takes only dotted names; compare '
        "with it in a guard  [swarm-element]",
        "Found 1 error in 1 file (checked 1 source file)",
    ]
    assert done.returncode == 1
