"""Many programs in one project, so that one run of `migrate` serves them all."""

import os
import re
import subprocess
import sys
from pathlib import Path

from . import lists, query_sets, wrappers
from .probing import RUNNER, TOOLS

KINDS = {"lists": lists.generate, "wrappers": wrappers.generate, "query-sets": query_sets.generate}

DJANGO_PROBING = Path(__file__).with_name("django_probing.py")
DJANGO_RUNNER = "import sys, django_probing; django_probing.{}(sys.argv[1:])"
DJANGO_STUBS = """\
[mypy]
plugins = mypy_django_plugin.main
[mypy.plugins.django-stubs]
django_settings_module = settings
"""
NO_STUBS = """\
[mypy]
[mypy-django.*]
follow_imports = skip
follow_imports_for_stubs = true
"""
SETTINGS = """\
import pathlib, sys
sys.path.append(str(pathlib.Path(__file__).with_name("src")))
INSTALLED_APPS = {}
"""


class Batch:
    def __init__(self, root, numbers, kind="lists", django_stubs=False):
        self.root = root
        self.programs = list(map(KINDS[kind], numbers))
        for program in self.programs:
            self._write(program.files)
        if kind == "query-sets":
            self._prepare_django(django_stubs)
            self._runner = DJANGO_RUNNER.format("run_probes")
        else:
            self._write({"unseen/tools.py": TOOLS})
            self._runner = RUNNER
        self.before = self.observe()

    def observe(self):
        """Return one line for each probe of each program. It starts with the program's number."""
        return self._run_on_programs(self._runner)

    def migrate(self):
        return self._python("-m", "swarm_types_tools", "migrate", "src")

    def changes(self):
        """Return the probes that give something else than they did at first."""
        now, before = set(self.observe()), set(self.before)
        lost = [f"{line}  (before)" for line in before - now]
        return sorted([*lost, *(f"{line}  (after)" for line in now - before)])

    def _prepare_django(self, django_stubs):
        self._write({"unseen/django_probing.py": DJANGO_PROBING.read_text()})
        self._run_on_programs(DJANGO_RUNNER.format("write_migrations"))
        if django_stubs:
            apps = [f"shop{program.number}" for program in self.programs]
            self._write({"mypy.ini": DJANGO_STUBS, "settings.py": SETTINGS.format(apps)})
        else:
            self._write({"mypy.ini": NO_STUBS})

    def _write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def _run_on_programs(self, code):
        path = os.pathsep.join(["src", "tests", "unseen"])
        numbers = [str(program.number) for program in self.programs]
        # Django takes the order of some SQL from a set.
        return self._python("-B", "-c", code, *numbers, PYTHONPATH=path, PYTHONHASHSEED="0")

    def _python(self, *arguments, **environment):
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=self.root,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return done.stdout.splitlines()


def migrated_numbers(report):
    """Return the numbers of the programs in which a method has left its class."""
    moves = re.findall(r": moved \S+ to [A-Za-z]+(\d+)\.", "\n".join(report))
    return set(map(int, moves))
