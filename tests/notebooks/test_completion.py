"""Tab completion of group methods, in a real kernel."""

import pytest

OBJECTS = """
    import collections, types
    refunds, mixed = (Refund(1),), [Refund(1), Order(1)]
    shop = types.SimpleNamespace(days={"mon": rows})
    swarm, view = SwarmList[Refund](), Swarm[Order](rows)
    from ledgers import Ledger
    ledger = Ledger[Order]([Refund(1)])
"""
LEDGERS = """
    from typing import TypeVar
    from swarm_types import SwarmList
    class Ledger(SwarmList[TypeVar("E")]): ...
"""
WATCHED = """
    import collections
    seen = []
    class Query:
        def __len__(self): return 2
        def __iter__(self): return seen.append("iter") or iter(rows)
        @property
        def rows(self): return seen.append("property") or rows
    def load(): return seen.append("call") or rows
    query, stream, days = Query(), iter(rows), collections.defaultdict(load)
"""


@pytest.fixture(params=[True, False], ids=["jedi", "no_jedi"])
def prompt(request, kernel):
    kernel.run(f"%config Completer.use_jedi = {request.param}")
    return kernel


def test_a_collection_offers_what_its_elements_share(prompt):
    prompt.write("ledgers.py", LEDGERS)
    prompt.run(OBJECTS)
    endings = {
        "rows.t": ["otal"],
        "refunds.t": ["o_bank", "otal"],
        "mixed.t": ["otal"],
        "mixed[:1].t": ["o_bank", "otal"],
        "print(1 + shop.days['mon'].k": ["ind"],
        "first = 1\n[rows[0]].t": ["otal"],
        "%time rows.t": ["otal"],
        "swarm.t": ["o_bank", "otal"],
        "view.t": ["otal"],
        "ledger.t": ["otal"],
    }
    expected = {code: [code + ending for ending in found] for code, found in endings.items()}
    assert {code: prompt.completed(code) for code in endings} == expected


def test_the_collections_own_attributes_are_still_offered(prompt):
    names = [name for name in dir(list) if not name.startswith("_")] + ["kind", "total"]
    assert prompt.completed("rows.") == sorted(f"rows.{name}" for name in names)


def test_completion_runs_no_code_of_the_receiver(kernel):
    kernel.run(WATCHED)
    ask = """
        from IPython.core.completer import CompletionContext
        (matcher,) = get_ipython().Completer.custom_matchers
        lines = "query.", "query.rows.", "load().", "stream.", "days[1].", "[*stream].", "1.", "."
        found = [matcher(CompletionContext("", line, len(line), 0, None)) for line in lines]
        [one for result in found for one in result["completions"]], seen, len(list(stream))
    """
    assert kernel.run(ask) == "([], [], 2)"
