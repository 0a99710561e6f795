"""What is known of the files: their text, their syntax and their types."""

from .silence import Code
from .source import Class, Function, Routine, Source
from .usage import Body, Use
from .whole import Program

__all__ = ["Body", "Class", "Code", "Function", "Program", "Routine", "Source", "Use"]
