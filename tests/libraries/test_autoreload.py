"""IPython's autoreload, which brings an edit to the objects that a session already has."""

import pytest

SESSION = """
    import os, pathlib, sys
    from IPython.core.interactiveshell import InteractiveShell

    shell, pond = InteractiveShell.instance(), pathlib.Path("pond.py")
    shell.run_cell("%load_ext autoreload")
    shell.run_cell(f"%autoreload 2 {sys.argv[1]}")
    shell.run_cell("import pond; old = pond.School([pond.Fish(2)]); print(old.total())")
    shell.run_cell("pass")
    pond.write_text(pathlib.Path("edited.py").read_text())
    os.utime(pond, (pond.stat().st_atime, pond.stat().st_mtime + 10))
    shell.run_cell("new = pond.School([pond.Fish(2)])")
    shell.run_cell("for school in old, new: print(school.total(2, 1), school.sing(), school.size)")
"""
SING = {
    False: 'def sing(self): return "la"',
    True: '@group\n    @classmethod\n    def sing(cls, school): return "la"',
}


@pytest.mark.parametrize("option", ["", "--full"])
def test_new_method_and_new_parameter_reach_old_and_new_collections(side, project, option):
    source = side.source()
    edited = source.replace("# more methods", SING[side.is_swarm])
    edited = edited.replace("times: int = 1", "times: int = 1, extra: int = 0")
    edited = edited.replace("return times *", "return extra + times *")
    project.write({"pond.py": source, "edited.py": edited, "session.py": SESSION})
    profile = {"IPYTHONDIR": str(project.root / "profile")}
    done = project.python("session.py", option, env=project.env | profile)
    assert (done.stdout.splitlines(), done.stderr) == (["2", "5 la 1", "5 la 1"], "")
