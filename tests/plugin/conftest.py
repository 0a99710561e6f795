import os
import shutil
import sysconfig
import tempfile
from pathlib import Path

from pytest_mypy_plugins.item import YamlTestItem


def pytest_configure(config):
    # The default folder would share one mypy cache among workers, and among runs.
    base = tempfile.mkdtemp(prefix="typecheck-")
    config.add_cleanup(lambda: shutil.rmtree(base, ignore_errors=True))
    config.option.mypy_testing_base = base
    config.option.mypy_ini_file = str(Path(__file__).with_name("mypy.ini"))
    # pytest-mypy-plugins looks for mypy on the PATH, and the environment may not be activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def pytest_collection_modifyitems(items):
    """Give each configuration of the typing cases a cache, or each would make the others' stale."""
    numbers = {}
    for item in items:
        if isinstance(item, YamlTestItem):
            number = numbers.setdefault(item.additional_mypy_config.strip(), len(numbers))
            item.incremental_cache_dir = str(Path(item.incremental_cache_dir, str(number)))
