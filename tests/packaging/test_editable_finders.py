"""The element class is in a second editable project, which Python reaches through a finder."""

import pytest

SETTINGS = """
    [build-system]
    requires = []
    build-backend = "{backend}"
    [project]
    name = "core"
    version = "1"
"""
SEA = """
    from typing import Self
    from swarm_types import Group, groupmethod
    class Fish:
        @groupmethod
        def who(cls, school: Group[Self]) -> str:
            return cls.__name__
    class Herring(Fish): ...
    class Sardine(Fish): ...
"""
SHOP = "from . import sea\ndef stock() -> list[sea.{}]:\n    return []\n"
SETUPTOOLS = "setuptools.build_meta"
RENAMED = 'tool.setuptools = {{packages = ["{0}"], package-dir = {{"{0}" = "lib"}}}}'
EXACT = 'tool.hatch.build = {dev-mode-exact = true, packages = ["core"]}'
# For each: the backend, its settings, the package, its folder, and whether that has an __init__.py.
LAYOUTS = {
    "flat": ("swarm_types.backend:setuptools", "", "core", "core", True),
    "renamed": (SETUPTOOLS, RENAMED.format("core"), "core", "lib", True),
    "in a namespace": (SETUPTOOLS, RENAMED.format("acme.sea.core"), "acme.sea.core", "lib", True),
    "a namespace": (SETUPTOOLS, "", "acme.core", "acme/core", False),
    "exact": ("hatchling.build", EXACT, "core", "core", True),
}


def output(done):
    return done.stdout + done.stderr


@pytest.fixture
def core(project):
    """Writes the second project and installs it. Returns its package's name and folder."""

    def install(layout, environment):
        backend, more, package, folder, has_init = LAYOUTS[layout]
        settings = more + "\n" + SETTINGS.format(backend=backend)
        files = {f"{folder}/sea.py": SEA, f"{folder}/shop.py": SHOP.format("Herring")}
        files |= {f"{folder}/__init__.py": ""} if has_init else {}
        files |= {"pyproject.toml": settings}
        project.write({f"../second/{name}": text for name, text in files.items()})
        environment.install("--editable", project.root.parent / "second")
        return package, f"../second/{folder}"

    return install


@pytest.mark.parametrize(
    "layout",
    [
        "flat",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("renamed", "a namespace", "exact")
        ),
    ],
)
def test_an_editable_project_follows_the_types_of_another(layout, core, installed, project):
    package, folder = core(layout, installed)
    project.write({"src/market.py": f"from {package} import shop\nprint(shop.stock().who())\n"})
    assert output(project.run(installed.python, "-c", "import market")) == "Herring\n"
    project.write({f"{folder}/shop.py": SHOP.format("Sardine")})
    if layout == "flat":  # A folder of the same name, as in a monorepo, does not hide its modules.
        project.write({"src/core/README": ""})
    assert output(project.run(installed.python, "-c", "import market")) == "Sardine\n"


def test_run_and_pytest_compile_it_and_leave_its_errors_to_it(core, project, environment):
    made = environment()
    _, folder = core("in a namespace", made)
    own = "from .shop import stock\nwrong: int = ''\nWHO = stock().who()\n"
    main = """
        import importlib
        from acme.sea.core import own, shop
        def test_it() -> None:
            late = importlib.import_module("acme.sea.core.late")
            print(shop.stock().who(), own.WHO, late.WHO)
        if __name__ == "__main__":
            test_it()
    """
    project.write({f"{folder}/own.py": own, f"{folder}/late.py": own, "test_it.py": main})
    done = project.run(made.python, "-m", "swarm_types_tools", "run", "test_it.py")
    assert output(done) == "Herring Herring Herring\n"
    project.write({f"{folder}/shop.py": SHOP.format("Sardine")})
    env = project.env | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = project.run(made.python, "-m", "pytest", "-p", "swarm_types", "--swarm", "-qs", env=env)
    assert output(done).splitlines()[0] == "Sardine Sardine Sardine"
