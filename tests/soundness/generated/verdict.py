"""Compares the answers for a batch with the model's and with each other, and counts them."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from . import diagnostics, model
from .half_typed import verdict as half_typed_verdict

_CLASH = {"swarm-definition"}


class Disagreement(NamedTuple):
    party: str
    """Who departs from the model: "mypy", "python" or "compiled".

    Or "promise", for a call that mypy accepts and that does not run as mypy said.
    """
    place: str
    expected: object
    found: object

    def __str__(self):
        return f"{self.place}: {self.party}: expected {self.expected}, found {self.found}"


class Verdict:
    def __init__(self):
        self.calls = Counter()
        self.definitions = Counter()
        self.disagreements = []
        self._place = ""
        self._faulty = set()
        """The batch's modules in which mypy reports a definition or an import."""

    def add(self, batch, answers):
        self._faulty.clear()
        for name, (module, source) in batch.modules.items():
            said = defaultdict(list)
            for message in answers.messages[name]:
                said[source.places.get(message["line"])].append(message)
            plain, compiled = answers.plain[name], answers.compiled[name]
            self._place = name
            self._check_module(module, said, plain[0], compiled[0])
            for index, call in enumerate(module.calls):
                self._place = f"{name}.case{index}"
                given = call, module, said, plain[index + 1], compiled[index + 1]
                self._check_call(*given)
                self.calls[self._check_promise(*given)] += 1
        for name in batch.half_typed:
            for self._place, *compared in half_typed_verdict.comparisons(batch, answers, name):
                self._expect(*compared)
            self.calls.update(half_typed_verdict.outcomes(batch.half_typed[name]))

    def _expect(self, party, expected, found, agrees=None):
        if not (expected == found if agrees is None else agrees):
            self.disagreements.append(Disagreement(party, self._place, expected, found))

    def _check_module(self, module, said, plain, compiled):
        self._expect("mypy", [], said[None])
        rejected = diagnostics.rejected_definitions(module)
        for definition in module.definitions:
            found = _errors(said[definition, "definition"])
            # Below a clash, mypy may report it once more.
            is_echo = found and diagnostics.inherits_clash(
                definition.owner, module, definition.name
            )
            is_refused = definition in rejected or is_echo or diagnostics.is_hidden(definition)
            expected = _CLASH if is_refused else set()
            self._expect("mypy", (definition.label, expected), (definition.label, found))
            self.definitions["rejected" if found else "accepted"] += 1
        for cls in [place[0] for place in said if place and place[1] == "class"]:
            # A clash between bases is due by the first lookup, and welcome before.
            early = _CLASH if diagnostics.inherits_clash(cls, module) else set()
            self._expect("mypy", (cls.name, set()), (cls.name, _errors(said[cls, "class"]) - early))
        # If one of two modules imports the other, their clash has had its error.
        pairs, found = diagnostics.clashing_imports(module), _errors(said[module, "import"])
        is_news = any(a not in b.imports and b not in a.imports for a, b in pairs)
        self._expect("mypy", _CLASH if is_news or (pairs and found) else set(), found)
        # A hidden name explains no error at run time, so it must not excuse one.
        harmless = [each for each in module.definitions if diagnostics.is_hidden(each)]
        excused = [*module.calls, *(each for each in harmless if each not in rejected)]
        if any(_errors(said[place]) for place in said if place and place[0] not in excused):
            self._faulty.add(module)
        expected = "TypeError" if model.import_fails(module) else "imported"
        self._expect("python", expected, plain)
        self._expect("compiled", expected, compiled)

    def _check_call(self, call, module, said, plain, compiled):
        """Hold each of the answers for one call against the model's."""
        static, messages = diagnostics.check(call, module), said[call, "call"]
        is_unmade = diagnostics.rejects_construction(call)
        self._expect("mypy", set(), _errors(said[call, "setup"]))
        self._expect("mypy", {"swarm-element"} if is_unmade else set(), _errors(said[call, "make"]))
        if not is_unmade:
            self._expect("mypy", set(), _errors(said[call, "pass"]))
        if (errors := _errors(messages)) or static.errors:
            self._expect("mypy", static.errors, errors, bool(errors) and errors <= static.errors)
        else:
            labels = {each.label for each in static.resolved if each != model.OWN}
            self._expect("mypy", labels, _resolved(messages))
            self._expect("mypy", f"note={bool(static.compiled_for)}", f"note={_has_note(messages)}")

        expected = model.run(call, module)
        self._expect("python", expected or plain, plain)
        if not (is_unmade or static.errors):
            expected = model.run(call, module, static.compiled_for)
        elif expected and expected.endswith("Error"):
            expected = None  # Compiling leaves alone what ran, and may mend what did not.
        self._expect("compiled", expected or compiled, compiled)

    def _check_promise(self, call, module, said, plain, compiled):
        """Hold what ran against what mypy said, and return the outcome of the call."""
        messages = said[call, "call"]
        if _errors(said[call, "make"]):
            return "rejected: the receiver's construction"
        if errors := _errors(messages):
            return f"rejected: {min(errors)}"
        has_note, resolved = _has_note(messages), _resolved(messages)
        ran = re.split(", | > ", compiled if has_note else plain)[0]
        if ran == "TypeError" and self._faulty.intersection(model.loaded(module)):
            return "rejected: a definition that the call loads"
        if ran == model.OWN:
            self._expect("promise", resolved, ran, not resolved or len(call.declared) > 1)
            what = "the receiver's own attribute"
        else:
            known = {d.label: d for source in model.loaded(module) for d in source.definitions}
            is_kept = any(_stands_in(known.get(ran), known.get(label)) for label in resolved)
            self._expect("promise", f"{resolved} or an override", ran, is_kept)
            what = "the resolved method" if ran in resolved else "an override"
        return f"accepted{' with a note, compiled' * has_note}: ran {what}"


def _stands_in(ran, resolved):
    """Tell if `ran` is `resolved` or overrides it, from a subclass or from a mixin beside it."""
    is_related = ran and resolved and model.family(ran) == model.family(resolved)
    return bool(is_related) and ran.owner not in resolved.owner.mro[1:]


def _errors(messages):
    return {each["code"] for each in messages if each["severity"] == "error"}


def _has_note(messages):
    return any(each["code"] == "swarm-plain-call" for each in messages)


def _resolved(messages):
    # Notes on one line are hints of the first.
    text = " ".join(f"{each['message']} {each['hint']}" for each in messages)
    return set(re.findall(r"Literal\['([\w.]+)'\]", text))
