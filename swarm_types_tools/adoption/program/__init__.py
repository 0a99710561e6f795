"""What is known of the files: their text, their syntax and their types."""

from .file import Reference
from .silence import Code
from .source import Class, Function, Routine, Source
from .usage import Body, Use
from .variables import Imported
from .whole import Program

__all__ = [
    "Body",
    "Class",
    "Code",
    "Function",
    "Imported",
    "Program",
    "Reference",
    "Routine",
    "Source",
    "Use",
]
