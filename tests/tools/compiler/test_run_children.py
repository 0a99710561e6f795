"""Compiled code in the processes that a program starts."""

import multiprocessing

import pytest

SEA = """
    from collections.abc import Iterable
    from typing import Self
    from swarm_types import group

    class Fish:
        @group
        @classmethod
        def who(cls, school: Iterable[Self]) -> str:
            return cls.__name__
"""

WORKER = """
    from typing import TYPE_CHECKING
    import sea
    if TYPE_CHECKING:
        from main import Pet

    def ask(pets: "list[Pet]") -> str:
        return pets.who() + [sea.Fish()].who()
"""

MAIN = """
    import multiprocessing, sys
    from concurrent.futures import ProcessPoolExecutor
    import sea, worker

    class Pet(sea.Fish): ...

    def ask(method: str, depth: int) -> list[str]:
        here = f"{__name__} {[Pet()].who()} {worker.ask([])} {sys.argv[1:]} {__file__[-7:]}"
        if not depth:
            return [here]
        with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
            return [here, *pool.submit(ask, method, depth - 1).result()]

    if __name__ == "__main__":
        multiprocessing.set_forkserver_preload(["__main__", "worker"])
        print(*ask(sys.argv[1], 2), sep="\\n")
"""


@pytest.mark.parametrize("target", [["main.py"], ["-m", "main"]], ids=" ".join)
def test_children_and_grandchildren_run_compiled(project, target):
    project.write({"sea.py": SEA, "worker.py": WORKER, "main.py": MAIN})
    for method in multiprocessing.get_all_start_methods():
        done = project.swarm_types("run", *target, method)
        child = "__main__" if method == "fork" else "__mp_main__"
        lines = [f"{name} Pet PetFish ['{method}'] main.py" for name in ("__main__", child, child)]
        assert (done.stdout.splitlines(), done.stderr) == (lines, "")


def test_cloudpickle_sends_a_compiled_function_by_value(project):
    main = """
        import sys, threading
        import cloudpickle, sea  # type: ignore[import-untyped]
        unpicklable = threading.Lock()
        class Pet(sea.Fish):
            def alone(self) -> str:
                return [self].who()
        def ask() -> str:
            pets = [Pet()]
            return pets.who() + pets[0].alone()
        ask()
        with open("ask.pickle", "wb") as file:
            cloudpickle.dump(ask, file)
    """
    project.write({"sea.py": SEA, "main.py": main})
    assert project.swarm_types("run", "main.py").stderr == ""
    done = project.python("-c", "import pickle; print(pickle.load(open('ask.pickle', 'rb'))())")
    assert (done.stdout, done.stderr) == ("PetPet\n", "")


def test_every_python_that_the_program_starts_runs_compiled(sea):
    main = """
        import subprocess, sys
        import joblib, sea  # type: ignore[import-untyped]
        def start(*arguments: str, folder: str = ".") -> None:
            subprocess.run([sys.executable, *arguments], cwd=folder, check=True)
        start("child.py", "a")
        start("-m", "child", "b")
        start("-c", "import child")
        start("../child.py", "c", folder="elsewhere")
        start("-c", "import os, sys; os.system(sys.executable + ' child.py d')")
        def ask() -> str:
            import worker
            return [sea.Fish()].who() + worker.ask()
        print(*joblib.Parallel(n_jobs=2)(joblib.delayed(ask)() for _ in range(2)))
    """
    child = "import sea, sys\nprint([sea.Herring()].who(), __name__, *sys.argv[1:])\n"
    worker = "import sea\ndef ask() -> str:\n    return [sea.Sardine()].who()\n"
    sea.write({"main.py": main, "child.py": child, "worker.py": worker, "elsewhere/empty": ""})
    done = sea.swarm_types("run", "main.py")
    assert (done.stderr, *done.stdout.splitlines()) == (
        "",
        "Herring __main__ a",
        "Herring __main__ b",
        "Herring child",
        "Herring __main__ c",
        "Herring __main__ d",
        "FishSardine FishSardine",
    )


def test_an_interpreter_without_swarm_types_is_left_alone(sea, environment):
    bare = environment(borrows=lambda name: False)
    probe = "import sys; print(sys.path, sys.meta_path, sorted(sys.modules))"
    sea.write({"main.py": "import subprocess, sys\nsubprocess.run(sys.argv[1:])\n"})
    done = sea.swarm_types("run", "main.py", bare.python, "-c", probe)
    assert (done.stdout, done.stderr) == (sea.run(bare.python, "-c", probe).stdout, "")


@pytest.mark.parametrize("value", ["1", "\n", "/\n", "here\nkey", "/\n../key"])
def test_a_malformed_variable_gets_one_warning(project, value):
    code = "import subprocess, sys; subprocess.run([sys.executable, '-c', 'print(1)'])"
    done = project.python("-c", code, env=project.env | {"SWARM_TYPES_RUN": value})
    assert (done.stdout, done.stderr) == (
        "1\n",
        "swarm-types: warning: SWARM_TYPES_RUN is ignored, as its value is not one that "
        'swarm-types has set; unset it, and use "swarm-types run" to run a program compiled\n',
    )


def test_the_front_end_does_not_ask_for_a_plan_as_it_starts(sea):
    main = "import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'import child'])\n"
    child = "import sea\nprint([sea.Herring()].who())\n"
    sea.write({"main.py": main, "child.py": child, "early/sitecustomize.py": ""})
    done = sea.swarm_types("run", "main.py", env=sea.env | {"PYTHONPATH": str(sea.root / "early")})
    assert (done.stdout, done.stderr) == ("Herring\n", "")
