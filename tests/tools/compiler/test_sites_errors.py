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
SKIPPED = (
    'error: Cannot compile "who": mypy skips this line on this platform and version, or always; '
    "move the call into a function that it checks, or call the method on its class  [swarm-element]"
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


def test_a_bad_group_call_counts_where_other_errors_are_ignored(project):
    bad = "# mypy: ignore-errors\nimport sea\nwrong: int = ''\n{sea.Cod()}.first()\n"
    by_name = "import importlib\nimportlib.import_module('bad')\n"
    project.write({"sea.py": SEA, "bad.py": bad, "by_name.py": by_name})
    error = (
        'bad.py:4: error: Group method "first" of "Cod" needs a "list[Cod]", not "set[Cod]"  '
        "[swarm-container]"
    )
    done = project.swarm_types("run", "bad.py")
    assert (done.stderr.splitlines()[:-1], done.returncode) == ([error], 1)
    done = project.swarm_types("run", "by_name.py")
    assert done.stderr.splitlines()[-2:] == ["ImportError: bad cannot be compiled:", error]


def test_build_refuses_a_call_that_would_fail_only_elsewhere(project):
    main = """
        import sys, first
        if sys.platform == "plan9":
            from plan9 import cods
            cods.who()
        if sys.version_info >= (3, 99):
            import plan9
            plan9.cods.who()
    """
    hidden = "import typing\nif typing.TYPE_CHECKING: ...\nelse: import plan9; plan9.cods.who()\n"
    project.write({"app/sea.py": SEA, "app/main.py": main, "app/hidden.py": hidden})
    # mypy has checked plan9 before the others, but does not know that they depend on it.
    project.write({"app/plan9.py": "import sea\ncods = [sea.Cod()]\n"})
    project.write({"app/first.py": "import plan9\n"})
    done = project.swarm_types("build", "app", "--out", "dist")
    places = "hidden.py:3", "main.py:4", "main.py:7"
    assert done.stderr.splitlines() == [f"app/{place}: {SKIPPED}" for place in places]
    assert done.returncode == 1


def test_run_says_why_a_call_was_left_as_written(project):
    main = "import sea\ndef ask(school):\n    school.who()\nask([sea.Cod()])\n"
    project.write({"sea.py": SEA, "main.py": main})
    assert project.swarm_types("run", "main.py").stderr.splitlines()[-2:] == [
        "AttributeError: 'list' object has no attribute 'who'",
        'If "who" is meant as a group method, this call was not compiled: mypy takes the line for '
        'unreachable, or the receiver for "Any". Check with reveal_type().',
    ]


def test_a_class_that_exists_only_for_mypy_is_named_when_the_call_runs(project):
    main = """
        import sea, typing
        if typing.TYPE_CHECKING:
            class Ghost(sea.Fish): ...
        ghosts: "list[Ghost]" = []
        ghosts.who()
    """
    project.write({"sea.py": SEA, "main.py": main})
    assert project.swarm_types("run", "main.py").stderr.splitlines()[-1] == (
        "swarm_types.ElementTypeError: the element type __main__.Ghost of this call is not a "
        "class at this point: define it before the call runs, and keep it under that name"
    )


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
