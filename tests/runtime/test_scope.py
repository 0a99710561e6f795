"""Where extensions of one name compete, a call runs the one that its own module holds."""

import sys

import pytest

GATE = '[tool.mypy]\nplugins = ["swarm_types.mypy"]\nstrict = true\n'
COMPILING = GATE + 'disable_error_code = ["swarm-plain-call"]\n'


def extension(label, cls="str", options="", imports=""):
    return f"""
        from collections.abc import Iterable
        from functools import cache
        from swarm_types import extend
        {imports}
        LABEL = "{label}"
        class Style: ...
        def helper() -> None: ...
        @cache
        def cached() -> None: ...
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
    "import libs.{0} as text",
    "from libs import {0}",
    "from . import {0}",
    "from .{0} import Style",
    "from .{0} import helper as other",
    "from .{0} import joined_by_{0}",
    "from libs.{0} import *",
    "from relay_{0} import Style",
    "import libs\nfrom libs import {0}\nfrom libs.{1} import LABEL",
    "try:\n    from libs import {0}\nexcept ImportError:\n    raise",
    "from libs import {0}\nif typing.TYPE_CHECKING:\n    from libs import {1}",
    "if not typing.TYPE_CHECKING:\n    pass\nelse:\n    from . import {1}\nfrom . import {0}",
    "if sys.version_info >= (3, 11):\n    from . import {0}\nelse:\n    from . import {1}",
    "from . import {0}\nif sys.platform.startswith('os2'):\n    from . import {1}",
    "from . import {0}\nclass Other:\n    from . import {1}",
]
RELAYS = {
    f"relay_{label}.py": f"from libs.{label} import Style as Style"
    for label in ("commas", "spaces")
}


def printed(done):
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_every_form_of_import_counts_as_it_does_for_mypy(project):
    pairs = ("commas", "spaces"), ("spaces", "commas")
    users = [(form.format(*pair), pair[0]) for form in IMPORTS for pair in pairs]
    files = {f"libs/user{n}.py": f"{HEAD}{text}\n{CALL}" for n, (text, _) in enumerate(users)}
    main = [f"import libs.user{n}\nprint(libs.user{n}.call(words))\n" for n in range(len(users))]
    start = f"{HEAD}import both\nwords = SwarmList[str]()\n"
    project.configure({"pyproject.toml": GATE}, "mypy")
    project.write(LIBRARIES | RELAYS | files | {"main.py": start + "".join(main * 2)})
    assert project.mypy(".") == []
    assert printed(project.python("main.py")) == [label for _, label in users] * 2


EVERY_RECEIVER = """
    from collections import deque
    from collections.abc import Callable, Collection
    from typing import TypeVar
    from swarm_types import Swarm, SwarmList, SwarmTuple, menu
    from libs import {0}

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
    project.configure({"pyproject.toml": COMPILING}, "run")
    project.write(LIBRARIES | users | {"main.py": main})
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
                import libs.commas as text
                return SwarmList[str]().joined() + [""].joined()

        def second() -> str:
            assert not hasattr(SwarmList[str](), "joined")
            from libs import spaces
            return SwarmList[str]().joined() + [""].joined()

        print(Page().first(), second(), Page().first())
    """
    project.configure({"pyproject.toml": COMPILING}, "run")
    project.write(LIBRARIES | {"main.py": main})
    assert printed(project.swarm_types("run", "main.py")) == [
        "commascommas",
        "spacesspaces",
        "commascommas",
    ]


def last_error(done):
    return done.stderr.splitlines()[-1]


def test_a_module_that_sees_both_or_neither_is_in_error(project):
    call = "SwarmList[str]().joined()"
    project.write(LIBRARIES | {"two.py": f"{HEAD}from libs import commas, spaces\n{call}"})
    project.write({"none.py": f"{HEAD}import both\n{call}"})
    assert {line.rpartition(" ")[2] for line in project.mypy("two.py")} == {"[swarm-definition]"}
    names = "libs.commas.joined_by_commas and libs.spaces.joined_by_spaces"
    assert last_error(project.python("two.py")) == (
        f"TypeError: group method 'joined' of str has two unrelated definitions, {names}: "
        "give one overrides= or another name="
    )
    assert last_error(project.python("none.py")) == (
        f"AttributeError: 'SwarmList[str]' object has no attribute 'joined' here, as {names} "
        "extend str with it: import the module of one of them where the call stands, with "
        '"# noqa: F401" so that no linter removes the import'
    )


def test_an_extension_without_a_rival_holds_everywhere(project):
    main = f"{HEAD}__import__('libs.commas')\nprint(SwarmList[str]().joined())"
    project.write(LIBRARIES | {"main.py": main})
    assert printed(project.python("main.py")) == ["commas"]


def test_a_rival_that_comes_late_changes_no_call(project):
    main = f"{HEAD}from libs import commas\n{CALL}print(call(SwarmList[str]()))\n"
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
    project.configure({"pyproject.toml": COMPILING}, "run")
    project.write({"sea.py": SEA.format("pass", "pass")})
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
    main = f"{HEAD}import both, proxy\nfrom libs import spaces\n"
    main += "print(proxy.Lazy(SwarmList[str]()).joined())"
    project.write(LIBRARIES | {"proxy.py": proxy, "main.py": main})
    assert printed(project.python("main.py")) == ["spaces"]


def test_code_without_a_source_file_is_served_alike(project):
    project.write(LIBRARIES)
    code = f"{HEAD}import both\nfrom libs import spaces\nprint(SwarmList[str]().joined())"
    assert printed(project.python("-c", code)) == ["spaces"]


@pytest.mark.parametrize("edited", [f"{HEAD}from libs import spaces\n{CALL}", "def half(", None])
def test_a_change_on_disk_does_not_change_what_loaded_code_runs(project, edited):
    edit = f"write_text({edited!r})" if edited else "unlink()"
    main = f"{HEAD}import both, pathlib, user\npathlib.Path('user.py').{edit}\n"
    main += "print(user.call(SwarmList[str]()))"
    project.write(
        LIBRARIES | {"user.py": f"{HEAD}from libs import commas\n{CALL}", "main.py": main}
    )
    assert printed(project.python("main.py")) == ["commas"]


def test_a_call_follows_the_variables_when_they_change(project):
    main = """
        import both, libs
        from swarm_types import SwarmList
        commas, spaces = libs.commas, libs.spaces
        modules = [commas, spaces]
        del libs, commas, spaces

        def call():
            try:
                return SwarmList[str]().joined()
            except (AttributeError, TypeError) as error:
                return type(error).__name__

        def local(index):
            text = modules[index]
            return SwarmList[str]().joined()

        print(local(0), local(1), local(0), call())
        text = modules[0]
        print(call(), call())
        text = modules[1]
        print(call())
        other = modules[0]
        print(call())
    """
    project.write(LIBRARIES | {"main.py": main})
    assert printed(project.python("main.py")) == [
        *("commas", "spaces", "commas", "AttributeError"),
        *("commas", "commas", "spaces", "TypeError"),
    ]


def test_a_parameter_or_a_local_class_brings_nothing_into_scope(project):
    main = """
        import both
        from swarm_types import SwarmList
        from libs import commas

        def call(module):
            kind, callback = module.Style, module.helper
            return SwarmList[str]().joined()

        print(call(__import__("libs").spaces))
    """
    project.write(LIBRARIES | {"main.py": main})
    assert printed(project.python("main.py")) == ["commas"]


def test_a_copied_or_pickled_bound_method_keeps_its_definition(project):
    main = """
        import copy, inspect, pickle, first
        from libs import spaces
        for method in first.METHODS:
            again = copy.copy(method), copy.deepcopy(method), pickle.loads(pickle.dumps(method))
            print(method.__name__, inspect.signature(method), *(call() for call in again))
    """
    first = f"{HEAD}import both\nfrom libs import commas\nclass Words(SwarmList[str]): ...\n"
    first += "METHODS = [SwarmList[str]().joined, Swarm[str]([]).joined, Words().joined]"
    project.write(LIBRARIES | {"first.py": first, "main.py": main})
    expected = ["joined_by_commas", "()", "->", "str", "commas", "commas", "commas"]
    assert printed(project.python("main.py")) == expected * 3


HINT = (
    'note: Group method "joined" of "str" is an extension from another module; add "import {}" at '
    'the top, outside TYPE_CHECKING and not lazy, with "# noqa: F401" so that no linter removes it'
)


@pytest.mark.parametrize(
    "lines",
    [
        "from libs.commas import LABEL",
        "from libs.commas import cached",
        "import libs.commas as gone\ndel gone",
        "class Other:\n    from libs import commas",
        "__lazy_modules__ = ['libs.commas']\nimport libs.commas as text",
        pytest.param(
            "lazy from libs import commas",
            marks=pytest.mark.skipif(sys.version_info < (3, 15), reason="new syntax"),
        ),
    ],
)
def test_mypy_does_not_count_an_import_that_may_leave_no_hold_on_the_module(project, lines):
    files = {"libs/__init__.py": "", "libs/commas.py": extension("commas")}
    project.write(files | {"main.py": f"{HEAD}{lines}\n{CALL}"})
    error, note = (line.partition(": ")[2] for line in project.mypy("main.py"))
    assert error == 'error: "Swarm[str]" has no attribute "joined"  [attr-defined]'
    assert note == HINT.format("libs.commas")


@pytest.mark.parametrize(
    "body",
    [
        "from libs import commas; print((lambda: words.joined())())",
        "from libs import commas; print(*(words.joined() for _ in 'a'))",
        "from libs.commas import Style; words.joined()",
        "if typing.TYPE_CHECKING:\n        from libs import commas\n    words.joined()",
    ],
)
def test_mypy_counts_a_local_import_only_where_the_frame_holds_the_module(project, body):
    body = f"def call(words: Swarm[str]) -> None:\n    {body}"
    project.write(LIBRARIES | {"main.py": f"{HEAD}{body}"})
    assert [line.partition(": ")[2] for line in project.mypy("main.py")][1:] == [
        HINT.format("libs.commas")
    ]


@pytest.mark.skipif(sys.version_info < (3, 15), reason="new syntax")
def test_the_runtime_neither_counts_nor_loads_a_lazy_import(project):
    main = f"{HEAD}import both\nlazy import libs.commas as text\nlazy import absent\n"
    main += "from libs import spaces\nprint(SwarmList[str]().joined())"
    project.write(LIBRARIES | {"main.py": main})
    assert printed(project.python("main.py")) == ["spaces"]


def test_a_package_serves_if_it_has_one_of_the_rivals(project):
    files = {f"{name}/text.py": extension(name) for name in ("one", "two")}
    files |= {f"use_{name}.py": f"{HEAD}import {name}.text\n{CALL}" for name in ("one", "two")}
    files |= {"one/__init__.py": f"{HEAD}from . import text\n{CALL}", "two/__init__.py": ""}
    main = f"{HEAD}from use_one import call as first\nfrom use_two import call as second\n"
    main += "from one import call\nprint(*(f(SwarmList[str]()) for f in (first, second, call)))"
    project.configure({"pyproject.toml": GATE}, "mypy")
    project.write(files | {"main.py": main})
    assert project.mypy("main.py") == []
    assert printed(project.python("main.py")) == ["one", "two", "one"]


def test_two_rivals_in_one_package_are_refused_by_both_and_the_fix_works(project):
    main = f"{HEAD}import libs.commas\nimport other\nprint(SwarmList[str]().joined())\n"
    project.write(LIBRARIES | {"other.py": "import libs.spaces", "main.py": main})
    fix = "import libs.commas as commas_extensions"
    assert project.mypy("main.py") == [
        'main.py:5: error: "libs.commas.joined_by_commas" has the rival '
        '"libs.spaces.joined_by_spaces", and at run time this module holds only their package; '
        f'write "{fix}  # noqa: F401"  [swarm-definition]'
    ]
    assert last_error(project.python("main.py")) == (
        "TypeError: group method 'joined' of str may mean libs.commas.joined_by_commas or "
        "libs.spaces.joined_by_spaces here, as the caller holds only their package: for an "
        f'extension, import its module under a name of its own, as in "{fix}"'
    )
    project.write({"main.py": main.replace("import libs.commas", fix)})
    assert (project.mypy("main.py"), printed(project.python("main.py"))) == ([], ["commas"])


@pytest.mark.parametrize("line", ["import app.other", "from app.text import cached"])
def test_mypy_refuses_a_method_whose_rival_the_module_may_hold(project, line):
    files = {"sea.py": SEA.format("pass", METHOD), "app/__init__.py": "", "app/other.py": ""}
    files["app/text.py"] = extension("mine", "Fish", "", "from base import Fish")
    files["base.py"] = "class Fish: ..."
    files["sea.py"] = files["sea.py"].replace("class Fish:\n        pass", "from base import Fish")
    main = f"{HEAD}import sea\n{line}\nprint(SwarmList[sea.Herring]().joined())"
    project.write(files | {"main.py": main})
    assert project.mypy("main.py", "app") == [
        'main.py:5: error: "Herring.joined" has the rival "app.text.joined_by_mine", and this '
        'module may hold "app.text" or its package at run time; call Herring.joined(items), or '
        "give one another name=  [swarm-definition]"
    ]


def test_two_overrides_in_one_package_are_refused_by_both(project):
    above = "from base import Word, joined_by_base"
    files = {"base.py": extension("base", imports="class Word(str): ..."), "app/__init__.py": ""}
    for name in "one", "two":
        files[f"app/{name}.py"] = extension(name, "Word", ", overrides=joined_by_base", above)
    main = f"{HEAD}import base, app.one, other\nprint(SwarmList[base.Word]().joined())"
    project.write(files | {"other.py": "import app.two", "main.py": main})
    (error,) = project.mypy("main.py")
    assert '"app.one.joined_by_one" has the rival "app.two.joined_by_two"' in error
    assert "may mean app.one.joined_by_one or app.two.joined_by_two" in last_error(
        project.python("main.py")
    )


def test_an_extension_and_a_method_that_meet_only_in_a_subclass_raise(project):
    files = {"sea.py": SEA.format(METHOD, "pass"), "priced.py": "class Priced: ..."}
    files["text.py"] = extension("mine", "Priced", "", "from priced import Priced")
    main = f"{HEAD}import priced, sea, text\nclass Stock(sea.Fish, priced.Priced): ...\n"
    project.write(files | {"main.py": f"{main}SwarmList[Stock]().joined()"})
    assert last_error(project.python("main.py")) == (
        "TypeError: group method 'joined' of Stock has two unrelated definitions, Fish.joined and "
        "text.joined_by_mine: give one another name="
    )
