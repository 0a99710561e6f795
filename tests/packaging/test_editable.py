"""After an editable install with our backend, the project compiles as it is imported."""

import sys
from pathlib import Path

import pytest

SARDINES = "from . import sea\ndef stock() -> list[sea.Sardine]:\n    return []\n"
MAIN = "from fishery.cli import main; main()"
WITHOUT_MYPY = [
    "ImportError: fishery is part of an editable project, and needs mypy to be compiled. "
    "Add the compiler:",
    "  after uv sync or uv run:   uv add --dev mypy filelock",
    "  after uv pip install -e:   uv pip install mypy filelock",
    "  after pip install -e:      pip install mypy filelock",
    "To run without it, install the project compiled: leave out -e, or pass --no-editable to uv.",
]


def output(done):
    return done.stdout + done.stderr


@pytest.mark.parametrize("folder", ["src/fishery", "fishery"])
def test_each_backend_follows_an_edit(backend, folder, fishery, project, environment):
    fishery(backend, folder)
    if (backend, folder) == ("uv", "fishery"):
        with (project.root / "pyproject.toml").open("a") as settings:
            settings.write('[tool.uv.build-backend]\nmodule-root = ""\n')
    made = environment()
    made.install("--editable", project.root)
    assert output(project.run(made.bin / "fishery", cwd=made.bin)) == "Herring False\n"
    project.write({f"{folder}/shop.py": SARDINES})
    assert output(project.run(made.python, "-c", MAIN, cwd=made.bin)) == "Sardine False\n"


def test_the_usual_tools_get_compiled_code(installed, project):
    test = """
        from fishery import cli, shop
        def test_it():
            cli.main()
            assert shop.stock().who() == "Cod"
    """
    project.write({"tests/test_it.py": test, "src/fishery/__main__.py": MAIN})

    def shown(*arguments, **options):
        return output(project.run(installed.python, "-m", *arguments, **options))

    assert shown("fishery") == "Herring False\n"
    assert "AssertionError: assert 'Herring' == 'Cod'" in shown("pytest")
    commands = "break fishery/cli.py:5\ncontinue\nnext\n"
    stop = 'main()\n-> print(stock().who(), "mypy" in sys.modules)\n(Pdb) Herring False\n'
    assert f"src/fishery/cli.py(5){stop}" in shown("pdb", "-m", "fishery", input=commands)
    env = project.env | {"IPYTHONDIR": str(project.root.parent / "ipython")}
    assert "Herring False\n" in shown("IPython", "-c", MAIN, env=env)


def test_a_script_that_imports_the_project_is_compiled(installed, project):
    script = "import sys, helper\nfrom fishery.shop import stock\nprint(stock().who(), sys.argv)\n"
    helper = "from fishery import sea\nprint([sea.Fish()].who())\n"
    project.write({"scripts/report.py": script, "scripts/helper.py": helper})
    done = project.run(installed.python, "scripts/report.py", "-x")
    assert output(done) == "Fish\nHerring ['scripts/report.py', '-x']\n"

    path = str(project.root / "scripts/report.py")
    done = project.run(installed.python, "-m", "report", cwd=project.root / "scripts")
    assert output(done) == f"Fish\nHerring {[path]}\n"
    project.write({"scripts/report.py": script.replace("import sys, helper", "import sys")})
    assert output(project.run(installed.python, "-m", "scripts.report")) == f"Herring {[path]}\n"


def test_another_script_in_the_projects_folder_starts_no_mypy(installed, project):
    project.write({"scripts/other.py": "import json\nprint(json.dumps('fishery'))\n"})
    env = project.env | {"MYPY_CACHE_DIR": "own"}
    assert output(project.run(installed.python, "scripts/other.py", env=env)) == '"fishery"\n'
    assert output(project.run(installed.python, "-m", "scripts.other", env=env)) == '"fishery"\n'
    assert not (project.root / "own").exists()


def test_nothing_is_compiled_while_the_checking_variable_is_set(installed, project):
    code = """
        import os, runpy, sys
        def tried(start):
            try:
                start()
            except AttributeError:
                print("uncompiled")
        os.environ["SWARM_TYPESCHECKING"] = "1"
        tried(lambda: __import__("fishery.first"))
        print("swarm_types_tools.compiler" in sys.modules)
        del os.environ["SWARM_TYPESCHECKING"]
        tried(lambda: __import__("fishery.first"))
        os.environ["SWARM_TYPESCHECKING"] = "1"
        tried(lambda: __import__("fishery.second"))
        tried(lambda: runpy.run_path("script.py"))
    """
    call = "from fishery.shop import stock\nprint(stock().who())\n"
    project.write(dict.fromkeys(["src/fishery/first.py", "src/fishery/second.py"], call))
    project.write({"script.py": call, "../main.py": code})
    done = project.run(installed.python, "../main.py")
    assert output(done).split() == ["uncompiled", "False", "Herring", "uncompiled", "uncompiled"]


def test_a_new_package_needs_no_new_install(installed, project):
    project.write({"src/market/__init__.py": "from fishery import shop\nprint(shop.stock().who())"})
    assert output(project.run(installed.python, "-c", "import market")) == "Herring\n"


def test_an_error_in_a_group_call_stops_only_the_import_of_its_module(installed, project):
    project.write({"src/fishery/bad.py": "from . import shop\nshop.stock().who(1)\n"})
    done = project.run(installed.python, "-c", f"{MAIN}; import fishery.bad")
    assert done.stdout == "Herring False\n"
    assert done.stderr.splitlines()[-2:] == [
        "ImportError: fishery.bad cannot be compiled:",
        'src/fishery/bad.py:2: error: Argument 1 to "who" of "Fish" has incompatible type "int"; '
        'expected "str"  [arg-type]',
    ]


def test_a_python_that_does_not_import_the_project_loads_no_compiler(installed, project):
    code = "import json, sys; print(*sorted(n for n in sys.modules if n.startswith('swarm')))"
    loaded = output(project.run(installed.python, "-c", code))
    loaded = loaded.replace(" swarm_types_tools.child", "")  # Python 3.15 imports it.
    assert loaded == "swarm_types_tools swarm_types_tools.gate swarm_types_tools.startup\n"


def test_a_project_that_python_imports_as_it_starts(installed, project):
    project.write({"src/sitecustomize.py": "import fishery.shop\n"})
    assert output(project.run(installed.bin / "fishery")) == "Herring False\n"


def test_an_environment_without_mypy_is_told_what_to_do(fishery, project, environment):
    fishery()
    made = environment(borrows=lambda name: not name.startswith("mypy"))
    made.install("--no-deps", "--editable", project.root)
    assert project.run(made.bin / "fishery").stderr.splitlines()[-5:] == WITHOUT_MYPY


@pytest.mark.downloads
@pytest.mark.parametrize(("install", "advice"), [("sync", 1), ("pip install -e .", 2)])
def test_the_advice_works_with_uv(install, advice, source, fishery, project):
    fishery()
    env = project.env | {"UV_FIND_LINKS": str(source / "dist"), "UV_PYTHON": sys.executable}

    def uv(command):
        done = project.run(Path(sys.executable).with_name("uv"), *command.split(), env=env)
        assert done.returncode == 0, done.stderr

    uv("venv")
    del env["UV_PYTHON"]
    env["VIRTUAL_ENV"] = str(project.root / ".venv")
    uv(install)
    script = project.root / ".venv/bin/fishery"
    assert project.run(script).stderr.splitlines()[-5:] == WITHOUT_MYPY
    uv(WITHOUT_MYPY[advice].rpartition("  uv ")[2])
    assert output(project.run(script)) == "Herring False\n"
