"""Many programs in one folder, and what mypy, Python and the compiler make of them."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from .half_typed import source as half_typed_source
from .half_typed.prelude import HALF_TYPED_PRELUDE
from .half_typed.settings import PLATFORM
from .prelude import PRELUDE
from .source import Source

SOURCE, BUILT = "source", "built/ignored"
TYPED, HALF_TYPED = "typed", "half typed"

_CONFIG = f"""\
[tool.mypy]
strict = true
implicit_reexport = true
platform = "{PLATFORM}"
plugins = ["swarm_types.mypy"]
"""


class Answers(NamedTuple):
    """Each part is by the module's full name."""

    messages: dict
    plain: dict
    compiled: dict


class Batch:
    """A method's `product` is a folder whose copies of our packages it uses."""

    def __init__(self, root, programs, parts=(TYPED, HALF_TYPED)):
        """To save time, a batch that is written already may leave out one of the `parts`."""
        self.root = root
        self.programs = programs
        self.modules = {
            f"{program.name}.{module.name}": (module, Source(program, module))
            for program in programs
            for module in program.modules
            if TYPED in parts
        }
        self.sources = {name: source for name, (_, source) in self.modules.items()}
        self.half_typed = {}
        for program in programs if HALF_TYPED in parts else []:
            self.half_typed[f"{program.name}.{program.half_typed.caller.name}"] = program.half_typed
            self.sources |= half_typed_source.sources(program)

    def answers(self):
        self._write(SOURCE, defaultdict(list))
        messages = self.check()
        # The compiler refuses a program with errors.
        self._write("ignored", messages)
        self._python("ignored", "-m", "swarm_types_tools", "build", "--out", "../built", ".")
        return Answers(messages, self.run(SOURCE), self.run(BUILT))

    def check(self, product=None, cache=os.devnull):
        """Return mypy's messages."""
        files = [f"{name.replace('.', '/')}.py" for name in self.sources]
        command = "-m", "mypy", "-O", "json", "--cache-dir", cache, "prelude.py", *files
        output = self._python(SOURCE, *command, product=product, statuses=(0, 1))
        messages = defaultdict(list)
        for message in map(json.loads, filter(None, output.splitlines())):
            messages[".".join(Path(message["file"]).with_suffix("").parts)].append(message)
        return messages

    def run(self, folder, product=None):
        """Return what each import and call does in `folder`, which is `SOURCE` or `BUILT`."""
        cases = {name: len(module.calls) for name, (module, _) in self.modules.items()}
        wanted = json.dumps({"cases": cases, "sites": list(self.half_typed)})
        probe = Path(__file__).with_name("probe.py")
        return json.loads(self._python(folder, probe, product=product, input=wanted))

    def _write(self, folder, ignored):
        """Write the programs, with a `type: ignore` for each error in the messages `ignored`."""
        files = {"pyproject.toml": _CONFIG, "prelude.py": PRELUDE}
        files["half_typed_prelude.py"] = HALF_TYPED_PRELUDE
        for name, source in self.sources.items():
            package, module = name.split(".")
            errors = {each["line"] for each in ignored[name] if each["severity"] == "error"}
            files[f"{package}/__init__.py"] = ""
            files[f"{package}/{module}.py"] = "".join(
                f"{line}{'  # type: ignore' * (number in errors)}\n"
                for number, line in enumerate(source.lines, 1)
            )
        for name, text in files.items():
            path = self.root / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")

    def _python(self, folder, *arguments, product=None, input=None, statuses=(0,)):
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("MYPY", "COV_", "COVERAGE_", "PYTHON"))
        }
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=self.root / folder,
            env=env | ({"PYTHONPATH": str(product)} if product else {}),
            input=input,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if done.returncode not in statuses or done.stderr:
            where = self.root / folder
            raise RuntimeError(f"{arguments[:3]} failed in {where}:\n{done.stderr}{done.stdout}")
        return done.stdout
