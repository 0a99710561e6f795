"""Many programs in one project, so that one run of `migrate` serves them all."""

import os
import re
import subprocess
import sys

from .programs import TOOLS, generate

RUNNER = """
import importlib, sys
for number in sys.argv[1:]:
    try:
        importlib.import_module(f"probe{number}")
    except Exception as error:
        print(number, "fails to load:", repr(error))
"""


class Batch:
    def __init__(self, root, numbers):
        self.root = root
        self.programs = list(map(generate, numbers))
        files = {name: text for program in self.programs for name, text in program.files.items()}
        for name, text in (files | {"unseen/tools.py": TOOLS}).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        self.before = self.observe()

    def observe(self):
        """Return one line for each probe of each program."""
        path = os.pathsep.join(["src", "tests", "unseen"])
        numbers = [str(program.number) for program in self.programs]
        return self._python("-B", "-c", RUNNER, *numbers, PYTHONPATH=path)

    def migrate(self):
        return self._python("-m", "swarm_types_tools", "migrate", "src")

    def changes(self):
        """Return the probes that give something else than they did at first."""
        return sorted(set(self.observe()) ^ set(self.before))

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
    return {int(number) for line in report for number in re.findall(r" to Fish(\d+)\.", line)}
