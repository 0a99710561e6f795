"""Doctests under `pytest --swarm` and `swarm-types run`."""

SEA = '''
    from collections.abc import Collection
    from typing import Self
    from swarm_types import groupmethod

    class Fish:
        """
        >>> [Herring(), Herring()].who(), [Herring(), Fish()].who()
        ('Herring', 'Fish')
        >>> [1].who()
        Traceback (most recent call last):
        AttributeError: 'list' object has no attribute 'who'
        """

        @groupmethod
        def who(cls, school: Collection[Self]) -> str:
            return cls.__name__

    class Herring(Fish): ...
'''
GUIDE = """
    >>> def ask(school):
    ...     return school.who()
    >>> from sea import Herring
    >>> ask([Herring()])
    'Herring'
    >>> [Herring()].who()
    'Cod'
"""
UNRELATED = """
    >>> import math
    >>> math.floor(2.5), sorted(globals())
    >>> math.nothing
    >>> def fail(number):
    ...     return number.real / 0
    >>> fail(1)
    >>> math.
    >>> return math.pi
    >>> 1 +
    Traceback (most recent call last):
    SyntaxError: invalid syntax
    >>> from __future__ import annotations
    >>> def typed(number: math.pi): ...
    >>> typed.__annotations__
"""


def test_pytest_lets_the_elements_decide_and_reports_the_users_text(project):
    project.write({"sea.py": SEA, "guide.md": GUIDE})
    options = "--swarm", "--doctest-modules", "--doctest-glob=*.md"
    lines = project.python("-m", "pytest", "-q", *options).stdout.splitlines()
    start = lines.index("006 >>> [Herring()].who()")
    assert lines[start + 1 : start + 7] == [
        *("Expected:", "    'Cod'", "Got:", "    'Herring'", ""),
        f"{project.root / 'guide.md'}:6: DocTestFailure",
    ]
    assert lines[-1].startswith("1 failed, 1 passed in ")


def test_doctests_are_rewritten_only_during_a_run_with_the_flag(project):
    runs = """
        import doctest, pytest
        arguments = ["--doctest-modules", "sea.py", "-p", "no:terminal"]
        print([int(pytest.main(arguments + more)) for more in ([], ["--swarm"], [])])
    """
    project.write({"sea.py": SEA, "runs.py": runs})
    done = project.python("runs.py")
    assert (done.stdout, done.stderr) == ("[1, 0, 1]\n", "")


def test_run_serves_the_doctest_command(project):
    project.write({"sea.py": SEA, "guide.md": GUIDE.replace("Cod", "Herring")})
    done = project.swarm_types("run", "-m", "doctest", "sea.py", "guide.md")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_report_of_an_unrelated_doctest_is_as_before(project):
    long_sum = f">>> {' + '.join(['math.pi.imag'] * 1200)}\n"
    project.write({"other.txt": f"{UNRELATED}    {long_sum}"})
    plain = project.python("-m", "doctest", "other.txt")
    assert plain.stdout.splitlines()[-1].startswith("***Test Failed*** 7 failures")
    ours = project.swarm_types("run", "-m", "doctest", "other.txt")
    assert (ours.stdout, ours.stderr) == (plain.stdout, plain.stderr)
