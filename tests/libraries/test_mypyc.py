"""mypyc, which compiles a module to a C extension."""

import shutil

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

IMPORTS = "from mypy_extensions import mypyc_attr"
NOT_NATIVE = "@mypyc_attr(native_class=False)\nclass School("
WEIGH = """
def weigh() -> tuple[int, int, int]:
    school = School([Fish(1), Fish(2)])
    return school.total(2), school.size, school.heavy().total()
"""
MAIN = "import pond; print(pond.__file__.endswith('.py'), pond.weigh(), pond.School([]).total())"


def compiled(project, *modules):
    return project.python("-m", "mypyc", *modules, env=project.env | {"MYPYC_OPT_LEVEL": "0"})


@pytest.mark.slow
def test_compiled_module_defines_and_calls_the_methods(side, project):
    source = side.source(imports=IMPORTS).replace("class School(", NOT_NATIVE)
    project.write({"pond.py": source + WEIGH})
    done = compiled(project, "pond.py")
    assert done.returncode == 0, done.stdout + done.stderr
    done = project.python("-c", MAIN)
    assert (done.stdout, done.stderr) == ("False (6, 2, 2) 0\n", "")


LIBRARY = """
    from typing import Self, overload
    from mypy_extensions import mypyc_attr
    import swarm_types
    from swarm_types import Group, group, groupmethod, groupproperty as read

    class Fish:
        @groupmethod
        def who(cls, school: Group[Self]) -> str:
            return cls.__name__

        @read
        def kind(cls, school: Group[Self]) -> str:
            return cls.__name__.lower()

        @overload
        @groupmethod
        def echo(cls, school: Group[Self], sound: int) -> int: ...
        @overload
        @groupmethod
        def echo(cls, school: Group[Self], sound: str) -> str: ...
        @swarm_types.groupmethod
        def echo(cls, school: Group[Self], sound: int | str) -> int | str:
            return sound

    class Herring(Fish): ...

    class Sprat(Fish):
        @groupmethod
        def who(cls, school: Group[Self]) -> str:
            return "a sprat"

    class Cod(Fish):
        @group
        @classmethod
        def who(cls, school: Group[Self]) -> str:
            return "the override"

    @mypyc_attr(native_class=False)
    class Crab:
        @group
        @classmethod
        def pinch_all(cls, cast: Group[Self]) -> str:
            return cls.__name__

        @groupmethod
        def claws(cls, cast: Group[Self], each: int) -> int:
            return each * len(cast)

        @swarm_types.groupproperty
        def legs(cls, cast: Group[Self]) -> int:
            return 8 * len(cast)
"""


def test_subscript_overrides_and_extension_in_a_compiled_module(project):
    main = """
        from swarm_types import Group, Swarm, SwarmList, SwarmTuple, extend
        from sea import Cod, Crab, Fish, Herring, Sprat

        @extend(Fish)
        def size(school: Group[Fish]) -> int:
            return len(school)

        def ask(school: Swarm[Fish]) -> str:
            return f"{school.size()} {school.who()}"

        print(ask(SwarmList[Herring]()), ask(Swarm[Fish]([Fish()])), ask(SwarmTuple[Cod]()))
        print(Crab.pinch_all([]), SwarmList[Crab]().pinch_all(), Herring.who([]))
        print(SwarmList[Sprat]().who(), SwarmList[Sprat]().kind, SwarmList[Cod]().echo(3))
        print(SwarmList[Crab]([Crab()]).claws(2), SwarmList[Crab]([Crab()]).legs)
    """
    project.write({"sea.py": LIBRARY, "main.py": main})
    done = compiled(project, "sea.py", "main.py")
    assert done.returncode == 0, done.stdout + done.stderr
    project.write({"sea.py": None, "main.py": None})
    done = project.python("-c", "import main")
    assert (done.stdout, done.stderr) == (
        "0 Herring 1 Fish 0 the override\nCrab Crab Herring\na sprat sprat 3\n2 8\n",
        "",
    )


def test_call_on_a_plain_collection_is_refused(project):
    project.write({"sea.py": LIBRARY, "main.py": "from sea import Fish\nprint([Fish()].who())"})
    done = compiled(project, "main.py")
    assert done.stdout.splitlines()[0] == (
        'main.py:2: error: Group method "who" of "Fish" on a plain collection cannot run under '
        'mypyc; make the receiver a "Swarm[Fish]", or leave this module out of mypyc  '
        "[swarm-container]"
    )


def test_call_of_an_extension_that_has_a_rival_is_refused(project):
    extension = (
        "from swarm_types import *\n@extend(str)\ndef joined(words: Group[str]) -> None: ..."
    )
    main = "import commas, other\nfrom swarm_types import Swarm\nSwarm[str]([]).joined()"
    project.write({"commas.py": extension, "spaces.py": extension, "other.py": "import spaces"})
    project.write({"main.py": main})
    assert compiled(project, "main.py").stdout.splitlines()[0] == (
        'main.py:3: error: "commas.joined" has the rival "spaces.joined", and code that mypyc '
        "compiles cannot choose between rivals; call commas.joined(items)  [swarm-definition]"
    )


@pytest.mark.slow
def test_module_whose_errors_are_ignored(project):
    # The method is not called, as mypyc 2.5 miscompiles every method of such a module.
    main = """
        # mypy: ignore-errors
        from swarm_types import Group, SwarmList, groupmethod

        class Fish:
            @groupmethod
            def who(cls, school: Group["Fish"]) -> str:
                return cls.__name__

        print(hasattr(SwarmList[Fish](), "who"))
    """
    project.write({"main.py": main})
    done = compiled(project, "main.py")
    assert done.returncode == 0, done.stdout + done.stderr
    project.write({"main.py": None})
    done = project.python("-c", "import main")
    assert (done.stdout, done.stderr) == ("True\n", "")


@pytest.mark.slow
def test_slice_of_a_class_with_a_constructor(project):
    main = """
        from mypy_extensions import mypyc_attr
        from swarm_types import SwarmList

        @mypyc_attr(native_class=False)
        class Ledger(SwarmList[int]):
            def __init__(self, items: list[int]) -> None:
                self.extend(items)

        print(Ledger([1, 2])[1:], Ledger([1]).copy())
    """
    project.write({"main.py": main})
    done = compiled(project, "main.py")
    assert done.returncode == 0, done.stdout + done.stderr
    project.write({"main.py": None})
    assert project.python("-c", "import main").stdout == "SwarmList[int]([2]) SwarmList[int]([1])\n"
