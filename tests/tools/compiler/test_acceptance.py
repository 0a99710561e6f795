"""The commands accept what the project's own mypy accepts. Lenient, they accept more."""

import pytest

PLUGIN = '[tool.mypy]\nplugins = ["swarm_types.mypy"]\n'
CALL = "import sea\nprint([sea.Herring()].who())"
ACCEPTED = {
    "a type comment that is prose": ("", f'{CALL}\n# type: one of "a", "b"\n'),
    "follow_imports = skip": ('follow_imports = "skip"', CALL),
    "an ignore for the note": (
        'enable_error_code = ["unused-ignore"]',
        f"{CALL}  # type: ignore[swarm-plain-call]",
    ),
    "an error in an unannotated body": ("", f"{CALL}\ndef unchecked():\n    1 + ''"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("setting", "code"), ACCEPTED.values(), ids=ACCEPTED)
def test_what_mypy_accepts_is_compiled(sea, setting, code):
    sea.write({"pyproject.toml": PLUGIN + setting, "shop.py": code, "main.py": "import shop"})
    if [line for line in sea.mypy("main.py") if "[syntax]" in line]:
        pytest.skip("this mypy's own parser refuses the comment")
    assert [line for line in sea.mypy("main.py") if ": error:" in line] == []
    done = sea.swarm_types("run", "main.py")
    assert (done.stderr, done.stdout) == ("", "Herring\n")
    assert sea.swarm_types("build", "main.py", "shop.py", "sea.py", "--out", "out").stderr == ""
    assert sea.python("out/main.py").stdout == "Herring\n"
    for command in "stubs", "scan", "migrate":
        done = sea.swarm_types(command, "shop.py", "sea.py")
        assert done.stderr == ""
        assert done.returncode == 0 or done.stdout.startswith("shop.py:2: Group method")


@pytest.mark.parametrize("command", ["run", "build"])
def test_lenient_stops_only_for_a_group_call(sea, command):
    rest = ["main.py"] if command == "run" else ["main.py", "sea.py", "--out", "out"]
    dirty = "import sea\nwrong: int = ''\nlen(1) if wrong else 0\n"
    sea.write({"main.py": dirty + "print([sea.Fish()].who())"})
    assert sea.swarm_types(command, *rest).returncode == 1
    done = sea.swarm_types(command, "--lenient", *rest)
    printed = done.stdout if command == "run" else sea.python("out/main.py").stdout
    assert (done.stderr, printed) == ("", "Fish\n")

    sea.write({"main.py": dirty + "[sea.Fish()].who(\n    1)\n[sea.Fish()].who(absent)"})
    *errors, summary = sea.swarm_types(command, "--lenient", *rest).stderr.splitlines()
    assert errors == [
        'main.py:5: error: Argument 1 to "who" of "Fish" has incompatible type "int"; '
        'expected "str"  [arg-type]',
        'main.py:6: error: Name "absent" is not defined  [name-defined]',
    ]
    assert summary.startswith("Found 2 errors in 1 file")


def test_a_bad_argument_in_a_module_imported_by_name(sea):
    sea.write({"main.py": "__import__('late')", "late.py": "import sea\n[sea.Fish()].who(1)"})
    assert sea.swarm_types("run", "main.py").stderr.splitlines()[-2:] == [
        "ImportError: late cannot be compiled:",
        'late.py:2: error: Argument 1 to "who" of "Fish" has incompatible type "int"; '
        'expected "str"  [arg-type]',
    ]
