"""`pytest --swarm`. pytest loads this file in every run, so it imports the rest only if asked."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("swarm-types").addoption(
        "--swarm",
        action="store_true",
        help="type-check the tests and what they import, and run them with group calls compiled",
    )


# First, as a conftest.py or another plugin may import the code under test.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    given = early_config.known_args_namespace
    if getattr(given, "swarm", False) and not (given.help or given.version):
        from .compiler.testing import compile_imports

        compile_imports(early_config)
