"""Where extensions of one name compete, a call runs the one that its own module imports."""

import pytest

GATE = '[tool.mypy]\nplugins = ["swarm_types.mypy"]\nstrict = true\n'
COMPILING = GATE + 'disable_error_code = ["swarm-plain-call"]\n'


def extension(label, cls="str", options="", imports=""):
    return f"""
        from collections.abc import Iterable
        from swarm_types import extend
        {imports}
        LABEL = "{label}"
        @extend({cls}, name="joined"{options})
        def joined_by_{label}(items: Iterable[{cls}]) -> str:
            return LABEL
    """


HEAD = "import sys, typing\nfrom swarm_types import Swarm, SwarmList\n"
CALL = "def call(words: Swarm[str]) -> str:\n    return words.joined()\n"
LIBRARIES = {
    "libs/__init__.py": "",
    "libs/commas.py": extension("commas"),
    "libs/spaces.py": extension("spaces"),
    "both.py": "__import__('libs.commas'), __import__('libs.spaces')",
}
IMPORTS = [
    "import libs.{0}",
    "import libs.{0} as text",
    "from libs import {0}",
    "from . import {0}",
    "from .{0} import LABEL",
    "from libs.{0} import *",
    "import libs.{0} as gone\ndel gone",
    "try:\n    import libs.{0}\nexcept ImportError:\n    raise",
    "import libs.{0}\nif typing.TYPE_CHECKING:\n    import libs.{1}",
    "if not typing.TYPE_CHECKING:\n    pass\nelse:\n    import libs.{1}\nimport libs.{0}",
    "if sys.version_info >= (3, 11):\n    import libs.{0}\nelse:\n    import libs.{1}",
    "import libs.{0}\nif sys.platform.startswith('os2'):\n    import libs.{1}",
    "class Other:\n    import libs.{0}",
]


def printed(done):
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_every_form_of_import_counts_as_it_does_for_mypy(project):
    pairs = ("commas", "spaces"), ("spaces", "commas")
    users = [(form.format(*pair), pair[0]) for form in IMPORTS for pair in pairs]
    files = {f"libs/user{n}.py": f"{HEAD}{text}\n{CALL}" for n, (text, _) in enumerate(users)}
    main = [f"import libs.user{n}\nprint(libs.user{n}.call(words))\n" for n in range(len(users))]
    start = f"{HEAD}import both\nwords = SwarmList[str]()\n"
    project.write(
        LIBRARIES | files | {"pyproject.toml": GATE, "main.py": start + "".join(main * 2)}
    )
    assert project.mypy(".") == []
    assert printed(project.python("main.py")) == [label for _, label in users] * 2


EVERY_RECEIVER = """
    from collections import deque
    from collections.abc import Callable, Collection
    from typing import TypeVar
    from swarm_types import Swarm, SwarmList, SwarmTuple, menu
    import libs.{0}

    E = TypeVar("E")
    class Words(SwarmList[str]): ...
    class Ring(deque[E], Swarm[E]): ...

    def calls(given: Collection[str]) -> list[Callable[[], str]]:
        swarms: list[Swarm[str]] = [Swarm[str]([]), SwarmTuple[str](), Words(), Ring[str]()]
        plain = ["a"]
        return [
            *(swarm.joined for swarm in swarms),
            *(item.call for item in menu(Words()) if item.name == "joined"),
            plain.joined,
            given.joined,
            lambda: plain.joined(),
            lambda: given.joined(),
        ]
"""


def test_swarms_and_compiled_calls_and_references_that_travel(project):
    main = """
        import first, second
        from swarm_types import SwarmList
        shared = SwarmList[str]()
        for call in (first.calls(shared) + second.calls(shared)) * 2:
            print(call())
    """
    users = {
        "first.py": EVERY_RECEIVER.format("commas"),
        "second.py": EVERY_RECEIVER.format("spaces"),
    }
    project.write(LIBRARIES | users | {"pyproject.toml": COMPILING, "main.py": main})
    expected = (["commas"] * 9 + ["spaces"] * 9) * 2
    assert printed(project.swarm_types("run", "main.py")) == expected
    assert project.swarm_types("build", ".", "--out", "../built").returncode == 0
    assert printed(project.python("../built/project/main.py")) == expected


def test_an_import_in_a_function_counts_from_there_to_its_end(project):
    main = """
        import both
        from swarm_types import SwarmList

        class Page:
            def first(self) -> str:
                import libs.commas
                return (lambda: SwarmList[str]().joined())() + [""].joined()

        def second() -> str:
            assert not hasattr(SwarmList[str](), "joined")
            from libs import spaces
            return SwarmList[str]().joined() + [""].joined()

        print(Page().first(), second(), Page().first())
    """
    project.write(LIBRARIES | {"pyproject.toml": COMPILING, "main.py": main})
    assert printed(project.swarm_types("run", "main.py")) == [
        "commascommas",
        "spacesspaces",
        "commascommas",
    ]


def last_error(done):
    return done.stderr.splitlines()[-1]


def test_a_module_that_sees_both_or_neither_is_in_error(project):
    call = "SwarmList[str]().joined()"
    project.write(LIBRARIES | {"two.py": f"{HEAD}import libs.commas, libs.spaces\n{call}"})
    project.write({"none.py": f"{HEAD}import both\n{call}"})
    assert {line.rpartition(" ")[2] for line in project.mypy("two.py")} == {"[swarm-definition]"}
    names = "libs.commas.joined_by_commas and libs.spaces.joined_by_spaces"
    assert last_error(project.python("two.py")) == (
        f"TypeError: group method 'joined' of str has two unrelated definitions, {names}: "
        "give one overrides= or another name="
    )
    assert last_error(project.python("none.py")) == (
        f"AttributeError: 'SwarmList[str]' object has no attribute 'joined' here, as {names} "
        "extend str with it: import the module of one of them where the call stands"
    )


def test_an_extension_without_a_rival_holds_everywhere(project):
    main = f"{HEAD}__import__('libs.commas')\nprint(SwarmList[str]().joined())"
    project.write(LIBRARIES | {"main.py": main})
    assert printed(project.python("main.py")) == ["commas"]


def test_a_rival_that_comes_late_changes_no_call(project):
    main = f"{HEAD}import libs.commas\n{CALL}print(call(SwarmList[str]()))\n"
    project.write(LIBRARIES | {"main.py": f"{main}import both\nprint(call(SwarmList[str]()))"})
    assert printed(project.python("main.py")) == ["commas"] * 2


SEA = """
    from typing import Self
    from swarm_types import Group, Swarm, group
    class Fish:
        {}
    class Herring(Fish):
        {}
    def own(school: Swarm[Herring]) -> object:
        return getattr(school, "joined", lambda: "none")()
"""
METHOD = """@group
        @classmethod
        def joined(cls, school: Group[Self]) -> str: return "method"
"""


@pytest.mark.parametrize("extended", ["Fish", "Herring"])
@pytest.mark.parametrize("bodies", [(METHOD, "pass"), ("pass", METHOD)], ids=["base", "subclass"])
def test_a_library_may_add_the_method_that_a_built_program_extends(project, bodies, extended):
    main = """
        import sea, text
        from swarm_types import SwarmList
        school, plain = SwarmList[sea.Herring](), [sea.Herring()]
        print(school.joined(), plain.joined(), plain.joined(), sea.own(school))
    """
    project.write({"pyproject.toml": COMPILING, "sea.py": SEA.format("pass", "pass")})
    project.write({"text.py": extension("mine", f"sea.{extended}", "", "import sea")})
    project.write({"main.py": main})
    assert project.swarm_types("build", ".", "--out", "../built").returncode == 0
    assert printed(project.python("../built/project/main.py")) == ["mine"] * 4
    project.write({"../built/project/sea.py": SEA.format(*bodies)})
    assert printed(project.python("../built/project/main.py")) == ["mine"] * 3 + ["method"]


def test_of_two_overrides_for_one_class_each_module_runs_its_own(project):
    above = "from base import Word, joined_by_base"
    use = HEAD + "import base, {}\nprint(SwarmList[base.Word]().joined())\n"
    files = {
        "base.py": extension("base", imports="class Word(str): ..."),
        "main.py": "import use_one, use_two, use_neither",
        "use_neither.py": use.format("os"),
        "use_both.py": use.format("one, two"),
    }
    for name in "one", "two":
        files[f"{name}.py"] = extension(name, "Word", ", overrides=joined_by_base", above)
        files[f"use_{name}.py"] = use.format(name)
    project.write(files)
    assert project.mypy("main.py") == []
    assert printed(project.python("main.py")) == ["one", "two", "base"]
    assert last_error(project.python("use_both.py")) == (
        "TypeError: group method 'joined' of Word has two overrides, one.joined_by_one and "
        "two.joined_by_two: remove one"
    )


def test_a_proxy_passes_the_scope_of_its_caller_on(project):
    proxy = """
        class Lazy:
            def __init__(self, target): self.target = target
            def __getattr__(self, name): return getattr(self.target, name)
    """
    main = f"{HEAD}import both, libs.spaces, proxy\nprint(proxy.Lazy(SwarmList[str]()).joined())"
    project.write(LIBRARIES | {"proxy.py": proxy, "main.py": main})
    assert printed(project.python("main.py")) == ["spaces"]


@pytest.mark.parametrize(
    "line", ["from libs import spaces", "from libs.spaces import joined_by_spaces"]
)
def test_code_without_a_source_file_goes_by_its_variables(project, line):
    project.write(LIBRARIES)
    code = f"{HEAD}import both\n{line}\nprint(SwarmList[str]().joined())"
    assert printed(project.python("-c", code)) == ["spaces"]


def test_a_reloaded_module_has_its_new_imports(project):
    user = HEAD + "import libs.{}\nprint(SwarmList[str]().joined())\n"
    main = f"""
        import importlib, pathlib, both, user
        pathlib.Path("user.py").write_text({user.format("spaces as longer")!r})
        importlib.reload(user)
    """
    project.write(LIBRARIES | {"user.py": user.format("commas"), "main.py": main})
    assert printed(project.python("-B", "main.py")) == ["commas", "spaces"]
