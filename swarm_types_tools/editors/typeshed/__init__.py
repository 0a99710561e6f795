"""The copy of typeshed, through which editors find group methods on plain collections."""

from textwrap import fill

from ...trouble import Trouble
from . import contents, folder, libraries, originals
from .folder import PATH

__all__ = ["LIBRARIES", "PATH", "Copy"]

LIBRARIES = (PATH / libraries.FOLDER).as_posix()

_SETTINGS = f"""
Each checker needs a setting, here as in pyproject.toml:

[tool.pyright]  # Pylance reads it too.
typeshedPath = "{PATH.as_posix()}"

[tool.ty.environment]
typeshed = "{PATH.as_posix()}"
extra-paths = ["typings"]  # For the stub, as without --plain.

[tool.pyrefly]
typeshed-path = "{PATH.as_posix()}"
# Unless it checks the whole project, pyrefly must be told to apply this file to libraries too:
# pass --config pyproject.toml, or set "pyrefly.configPath" in the editor.\
"""

_FOR_LIBRARIES = (
    f'For group calls on SQLAlchemy\'s results and statements, add "{LIBRARIES}" to '
    "pyright's extraPaths, ty's extra-paths and pyrefly's search-path. Once pyright has "
    'extraPaths, it searches "src" only if that is among them.'
)

_WITHOUT_PYRIGHT = """

No pyright is installed, so the copy lacks the stubs that pyright and Pylance have for other
packages. To keep those, install pyright, as with pip, and run this command again.\
"""


class Copy:
    """The copy as it should be, and its `state` on disk.

    Making one raises `Trouble` if the folder exists and this command did not write it.
    """

    def __init__(self) -> None:
        self._original = originals.find()
        self.origin = f"from {self._original.owner}'s"
        self.is_mypys = self._original.owner == "mypy"
        try:
            self._contents = contents.of_copy(self._original)
            self.state = folder.state(self._contents)
        except OSError as error:
            raise Trouble(f"cannot read {error.filename}: {error.strerror}") from None

    def write(self) -> None:
        try:
            folder.replace(self._contents)
        except OSError as error:
            raise Trouble(f"cannot write {PATH.as_posix()}: {error.strerror}") from None

    def advice(self, *, has_library_hosts: bool) -> str:
        for_libraries = f"\n\n{fill(_FOR_LIBRARIES, 100)}" if has_library_hosts else ""
        return _SETTINGS + for_libraries + (_WITHOUT_PYRIGHT if self.is_mypys else "")
