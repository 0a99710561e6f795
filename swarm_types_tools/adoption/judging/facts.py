"""The program with the indexes that the rules and the planning share."""

from ..program import Program
from .constraints import Constraints
from .django.families import Families
from .django.uses import Uses
from .django.wiring import Wiring
from .inference import Inference


class Facts:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.constraints = Constraints(program)
        self.inference = Inference(program)
        self.families = Families(program)
        self.wiring = Wiring(program, self.families)
        self.uses = Uses(program, self.families, self.wiring)
