"""What lets `migrate` run quickly in the test's own process."""

from contextlib import nullcontext

import pytest

from swarm_types_tools.adoption import migrate


@pytest.fixture
def warm_cache(monkeypatch, tmp_path_factory):
    """Have every run share one cache of the standard library, where a user's run starts cold."""
    folder = tmp_path_factory.getbasetemp() / "migrate-cache"
    folder.mkdir(exist_ok=True)
    monkeypatch.setattr(migrate, "TemporaryDirectory", lambda: nullcontext(str(folder)))
