"""In an editable project, the elements decide the group calls of doctests, under any runner."""

GUIDE = '''
    """
    >>> from fishery.sea import Herring, Sardine
    >>> [Herring()].who(), [Herring(), Sardine()].who()
    ('Herring', 'Fish')
    """
'''
TESTMOD = "import doctest, fishery.guide; print(*doctest.testmod(fishery.guide))"
SUITE = """
    import doctest
    def load_tests(loader, tests, pattern):
        return doctest.DocTestSuite("fishery.guide")
"""
LOADED = "import sys; print(*sorted(n for n in sys.modules if 'doctest' in n or n[:5] == 'swarm'))"


def test_each_runner_serves_doctests_and_other_programs_load_nothing(fishery, project, environment):
    fishery()
    project.write({"src/fishery/guide.py": GUIDE, "guide.txt": GUIDE.replace('"""', "")})
    project.write({"suite.py": SUITE, "own/doctest.py": "print('compile' in globals())"})
    made = environment()
    made.install("--editable", project.root)

    def shown(*arguments, **options):
        done = project.run(made.python, *arguments, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return (done.stdout + done.stderr).splitlines()

    assert shown("-m", "doctest", "-v", "guide.txt")[-1] == "Test passed."
    assert shown("-c", TESTMOD) == ["0 2"]
    *_, count, _, verdict = shown("-m", "unittest", "suite")
    assert (count.startswith("Ran 1 test"), verdict) == (True, "OK")
    assert shown("-m", "pytest", "-q", "--doctest-modules", "src")[-1].startswith("1 passed")

    at_start = "swarm_types_tools swarm_types_tools.gate swarm_types_tools.startup"
    (loaded,) = shown("-c", LOADED)
    assert loaded.replace(" swarm_types_tools.child", "") == at_start  # Python 3.15 imports that.
    assert shown("-c", "import doctest", cwd=project.root / "own") == ["False"]
