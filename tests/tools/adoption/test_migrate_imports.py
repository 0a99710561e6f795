"""The imports that `migrate` adds and drops, and the annotations that it must quote."""

import pytest

HELPER = '\n\nclass Fish:\n    @staticmethod\n    def total(fishes: "list[Fish]"): len(fishes)\n'
OURS = "from swarm_types import groupmethod\n"
FISH = "class Fish:\n    weight = 1\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import os\n\nimport attr\n", f"import os\n\nimport attr\n{OURS}"),
        (
            "from attr import s\nfrom yaml import load\n",
            f"from attr import s\n{OURS}from yaml import load\n",
        ),
        ("import os\n\nfrom . import net\n", f"import os\n\n{OURS}\nfrom . import net\n"),
        ("from deep import net\n", f"{OURS}\nfrom deep import net\n"),
        (
            "from swarm_types import Swarm, each  # Ours.\n",
            "from swarm_types import Swarm, each, groupmethod  # Ours.\n",
        ),
        (
            "from swarm_types import (\n    Swarm,\n    each,\n)\n",
            "from swarm_types import (\n    Swarm,\n    each,\n    groupmethod,\n)\n",
        ),
        (OURS, OURS),
    ],
    ids=["last", "sorted", "above relative", "above own", "merged", "merged in lines", "present"],
)
def test_new_import_goes_where_isort_would_put_it(folder, before, after):
    folder.migrate({"deep/__init__.py": "", "deep/net.py": "", "deep/sea.py": before + HELPER})
    assert folder.read()["deep/sea.py"].partition("\n\nclass Fish")[0] == after


def test_imports_follow_the_method_and_only_those_that_it_frees_are_dropped(folder):
    before = """
        import os
        import zipimport as zi
        from decimal import Decimal
        from math import ceil, floor

        from fish import Fish


        class Shoal(list[Fish]):
            def loaders(self, price: Decimal) -> list[object]:
                return [(zi.zipimporter, ceil(price), floor(price)) for _ in self]


        LOW = floor(1.5)
    """
    after = {
        "fish.py": """
            import zipimport as zi
            from decimal import Decimal
            from math import ceil, floor

            from swarm_types import Group, groupmethod


            class Fish:
                weight = 1

                @groupmethod
                def loaders(cls, items: "Group[Fish]", price: Decimal) -> list[object]:
                    return [(zi.zipimporter, ceil(price), floor(price)) for _ in items]
        """,
        "shoal.py": """
            import os
            from math import floor

            from swarm_types import Swarm

            from fish import Fish


            class Shoal(list[Fish], Swarm[Fish]):
                pass


            LOW = floor(1.5)
        """,
    }
    folder.migrate({"fish.py": FISH, "shoal.py": before})
    assert folder.read() == folder.texts(after)


@pytest.mark.parametrize("user", ["from shoal import math", "import shoal\nshoal.math.pi"])
def test_import_that_another_module_takes_stays(folder, user):
    shoal = """
        import math

        from fish import Fish

        class Shoal(list[Fish]):
            def root(self):
                return math.sqrt(len(self))
    """
    report = folder.migrate({"fish.py": FISH, "shoal.py": shoal, "user.py": user})
    assert report == ["shoal.py:6: moved Shoal.root to Fish.root"]
    assert folder.read()["shoal.py"].splitlines()[0] == "import math"


@pytest.mark.parametrize(
    ("head", "signature"),
    [
        ("", '(cls, items: "Group[Fish]", net: Net, boat: "Boat", n: int) -> "list[Fish]"'),
        (
            "from __future__ import annotations\n",
            "(cls, items: Group[Fish], net: Net, boat: Boat, n: int) -> list[Fish]",
        ),
    ],
    ids=["evaluated", "postponed"],
)
def test_only_an_annotation_that_could_not_run_is_quoted(folder, head, signature):
    source = (
        f"{head}class Net: ...\n{FISH}class Boat: ...\nclass Shoal(list[Fish]):\n"
        "    def catch(self, net: Net, boat: Boat, n: int) -> list[Fish]:\n"
        "        return [fish for fish in self]\n"
    )
    folder.migrate({"sea.py": source})
    defs = [line.strip() for line in folder.read()["sea.py"].splitlines() if " def " in line]
    assert defs == [f"def catch{signature}:"]
