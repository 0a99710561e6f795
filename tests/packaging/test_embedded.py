"""An editable project compiles inside a program that embeds Python, and sets it up in its way."""

import sys

MAIN = "from fishery.cli import main; main()"
SHOP = "from . import sea\ndef stock() -> list[sea.{}]:\n    return []\n"


def output(done):
    return done.stdout + done.stderr


def test_sys_executable_need_not_be_this_python(installed, project):
    # The last is a Python, but it lacks the environment's packages.
    for number, executable in enumerate(["/bin/false", "", None, sys._base_executable]):
        element = ["Herring", "Sardine"][number % 2]  # Each start needs mypy.
        project.write({"src/fishery/shop.py": SHOP.format(element)})
        code = f"import sys; sys.executable = {executable!r}; {MAIN}"
        assert output(project.run(installed.python, "-c", code)) == f"{element} False\n"

    project.write({"src/fishery/shop.py": SHOP.format("Fish")})
    code = f"import sys; sys.executable, sys.prefix = '/bin/false', '/nowhere'; {MAIN}"
    version = "{}.{}".format(*sys.version_info)
    assert project.run(installed.python, "-c", code).stderr.splitlines()[-1] == (
        "ImportError: fishery cannot be compiled: mypy needs a Python to run in, but there is no "
        f"/nowhere/bin/python{version}, and sys.executable is '/bin/false'; set that to this "
        "environment's Python (in uWSGI, with --py-sys-executable), or install the project "
        "compiled, without -e"
    )


def test_a_server_adds_folders_and_closes_the_standard_streams(installed, project, environment):
    report = """
        import pathlib
        from supplier import delivery
        pathlib.Path("out").write_text(delivery().who())
    """
    supplier = "from fishery import sea\ndef delivery() -> list[sea.Sardine]:\n    return []\n"
    server = f"""
        import site, sys
        site.addsitedir({str(installed.packages)!r})
        sys.path.insert(0, {str(project.root.parent / "lib")!r})
        import fishery.report
    """
    project.write({"src/fishery/report.py": report, "../lib/supplier.py": supplier})
    project.write({"../server/main.py": server})
    bare = environment("bare", borrows=lambda name: False)
    done = project.run("sh", "-c", '"$0" ../server/main.py <&- >&- 2>&-', bare.python)
    assert (done.returncode, (project.root / "out").read_text()) == (0, "Sardine")
