"""`pytest --swarm`. pytest loads this file in every run, so it imports the rest only if needed."""

import sys

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("swarm-types")
    group.addoption(
        "--swarm",
        action="store_true",
        help="type-check the tests and what they import, and run them with group calls compiled",
    )
    group.addoption(
        "--swarm-lenient",
        action="store_true",
        help="as --swarm, but stop only for an error in a group call",
    )


# This hook must run first, as a conftest.py or another plugin may import the code under test.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    given = early_config.known_args_namespace
    is_strict = getattr(given, "swarm", False)
    is_lenient = getattr(given, "swarm_lenient", False)
    # That module is loaded only if this process already compiles its imports.
    compiling = sys.modules.get(f"{__package__}.gate")
    if given.help or given.version or not (is_strict or is_lenient or compiling):
        return
    from .compiler import testing

    roots = compiling.gate.editables if compiling else ()
    is_in_editable = any(map(early_config.rootpath.resolve().is_relative_to, roots))
    if is_strict or is_lenient or (is_in_editable and testing.IS_SUPPORTED):
        testing.compile_imports(early_config, is_lenient=is_lenient or not is_strict)
    testing.serve_importlib_mode(early_config)
    if testing.IS_SUPPORTED:
        testing.keep_assertion_messages(early_config)
