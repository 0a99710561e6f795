"""A project with group methods, for the tests of when and where code is compiled."""

import pytest

SEA = """
    from collections.abc import Iterable
    from typing import Self
    from swarm_types import group

    class Fish:
        @group
        @classmethod
        def who(cls, school: Iterable[Self], suffix: str = "") -> str:
            return cls.__name__ + suffix

        @group(property=True)
        @classmethod
        def kind(cls, school: Iterable[Self]) -> str:
            return cls.__name__

    class Herring(Fish): ...
    class Sardine(Fish): ...
"""


@pytest.fixture
def sea(project):
    """The project, with the module `sea`."""
    project.write({"sea.py": SEA})
    return project
