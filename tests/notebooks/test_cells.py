"""`%load_ext swarm_types` in a real kernel: cells and magics."""

import sys

import pytest

NO_TOTAL = "AttributeError: 'list' object has no attribute 'total'"


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("rows.total()", "3"),
        ("[Refund(1), Refund(2)].total()", "-3"),
        ("(Refund(1), Order(2)).total(), {Refund(1)}.kind", "(3, 'Refund')"),
        ("SwarmList[Order]([Refund(1)]).total()", "1"),
        ("f'{rows.kind=} {rows.total():02}'", "\"rows.kind='Order' 03\""),
        ("import asyncio\n(await asyncio.sleep(0, rows)).total()", "3"),
        ("stack = [rows, rows]\nstack.pop().total(), len(stack)", "(3, 1)"),
        ("type = None\nrows.total()", "3"),
        ("class Day:\n    __rows = rows\n    cents = __rows.total()\nDay.cents", "3"),
        (
            "import enum\nclass Sum(enum.Enum):\n    ALL = rows.total()\nlist(Sum)",
            "[<Sum.ALL: 3>]",
        ),
        ("%%capture out\nprint(rows.total())", ""),
        ("%timeit -q -n1 -r1 print(rows.total())", "3\n"),
        ("%%timeit -q -n1 -r1 first = rows[:1].total()\nprint(first, rows.total())", "1 3\n"),
    ],
)
def test_the_elements_decide(kernel, cell, shown):
    assert kernel.run(cell) == shown


@pytest.mark.parametrize("cell", ["%time rows.total()", "%%time\nsome = rows[:]\nsome.total()"])
def test_time_gives_the_value_of_a_group_call(kernel, cell):
    assert kernel.run(cell).splitlines()[-1] == "3"


def test_a_function_may_come_before_its_group_method(kernel):
    kernel.run("def weigh(boxes):\n    return boxes.weight()")
    box = "from swarm_types import groupmethod\nclass Box:\n    @groupmethod\n    def weight"
    kernel.write("boxes.py", f"{box}(cls, boxes): return len(boxes)")
    assert kernel.run("from boxes import Box\nweigh([Box()]), [Box(), Box()].weight()") == "(1, 2)"


def test_old_and_new_elements_each_run_their_own_class(kernel):
    parcel = "class Parcel:\n    @groupmethod\n    def age(cls, parcels): return {!r}\n"
    kernel.run(parcel.format("old") + "old = [Parcel()]\ndef ask(parcels): return parcels.age()")
    kernel.run(parcel.format("new"))
    assert kernel.run("ask(old), ask([Parcel()]), ask([])") == "('old', 'new', 'new')"


def test_an_iterator_is_left_whole(kernel):
    error = kernel.reply("stream = iter(rows)\nstream.kind").error
    assert error == (
        "AttributeError: 'list_iterator' object has no attribute 'kind'; its element type is "
        "unknown and it is an iterator, so nothing shows that it means Order.kind: annotate the "
        "receiver, or make it a swarm"
    )
    assert kernel.run("len(list(stream))") == "2"


def test_other_objects_fail_as_before(kernel):
    assert kernel.reply("[1].total()").error == NO_TOTAL
    assert kernel.reply("nothing.total").error == "NameError: name 'nothing' is not defined"


@pytest.mark.parametrize("typo", ["query.fliter()", "[query][0].fliter()"])
def test_a_typo_reads_no_elements_and_has_the_usual_traceback(kernel, typo):
    kernel.run("class Query:\n    __len__ = __iter__ = lambda self: print('a query has run')")
    reply = kernel.reply(f"query = Query()\n{typo}")
    assert reply[:2] == ("", "AttributeError: 'Query' object has no attribute 'fliter'")
    assert "swarm_types" not in reply.traceback


def test_a_function_that_has_failed_works_once_the_method_exists(kernel):
    kernel.run("def count(crates):\n    return crates.tonnage()")
    missing = "AttributeError: 'list' object has no attribute 'tonnage'"
    assert kernel.reply("count(rows)").error == missing
    crate = """
        from typing import NamedTuple
        class Crate(NamedTuple):
            @groupmethod
            def tonnage(cls, crates): return len(crates)
        count([Crate()])
    """
    assert kernel.run(crate) == "1"


def test_a_traceback_points_at_the_link_of_a_chain(kernel):
    reply = kernel.reply("(\n    [rows[0], None]\n    .copy()\n    .total()\n)")
    marked = (line for line in reply.traceback.splitlines() if "-->" in line)
    assert next(marked) == "----> 4     .total()"


def test_patterns_and_annotations_stay_as_written(kernel):
    kernel.write(
        "annotated.py",
        """
        from __future__ import annotations
        import dataclasses, math, typing

        @dataclasses.dataclass
        class Tank:
            count: typing.ClassVar[int] = 0
            def fill(self, level: typing.Any) -> typing.Self: ...

        match math.pi:
            case math.pi if math.pi.real:
                print(dataclasses.fields(Tank), Tank.fill.__annotations__)
        """,
    )
    assert kernel.run("%run annotated.py") == (
        "() {'level': 'typing.Any', 'return': 'typing.Self'}\n"
    )


@pytest.mark.skipif(sys.version_info < (3, 14), reason="needs t-strings and lazy annotations")
def test_the_text_of_lazy_values_and_templates_stays_as_written(kernel):
    cell = """
        import annotationlib, math
        type Angle[T: math.pi] = math.tau
        field = t"{rows.kind}".interpolations[0]
        lazy = Angle.evaluate_value, Angle.__type_params__[0].evaluate_bound
        as_text = annotationlib.Format.STRING
        print(*(annotationlib.call_evaluate_function(one, as_text) for one in lazy))
        field.expression, field.value
    """
    assert kernel.run(cell) == "math.tau math.pi\n('rows.kind', 'Order')"


def test_a_function_for_numba_stays_as_written(kernel):
    cell = """
        njit = lambda **options: lambda function: function.__code__.co_names
        @njit(cache=True)
        def size(array):
            return array.size
        size
    """
    assert kernel.run(cell) == "('size',)"


def test_the_nodes_of_an_earlier_transformer_are_served(kernel):
    other = """
        import ast
        class Once(ast.NodeTransformer):
            def visit_Module(self, tree):
                get_ipython().ast_transformers[0] = ast.NodeTransformer()
                read = ast.Attribute(ast.Name("@rows", ast.Load()), "kind", ast.Load())
                tree.body[-1].value = read
                return tree
        globals()["@rows"] = rows
        get_ipython().ast_transformers.insert(0, Once())
    """
    kernel.run(other)
    assert kernel.run("0") == "'Order'"
    kernel.run("del get_ipython().ast_transformers[0]")


def test_the_helpers_are_not_listed(kernel):
    assert kernel.run("print(*get_ipython().run_line_magic('who_ls', ''))") == (
        "Order Refund Swarm SwarmList dataclass groupmethod groupproperty rows\n"
    )


def test_neither_mypy_nor_the_tools_are_loaded(kernel):
    cell = "import sys\n{'mypy', 'swarm_types_mypy', 'swarm_types_tools'} & set(sys.modules)"
    assert kernel.run(cell) == "set()"


def test_a_cell_goes_on_after_a_reset(kernel):
    assert kernel.run("%reset -f\nimport math\nmath.floor(2.5), 'rows' in dir()") == "(2, False)"


def test_a_function_survives_a_reset_that_is_no_magic(kernel):
    kernel.run("import sys\nsys.kept = lambda: [rows.total() for rows in [held]]")
    kernel.run("import sys\nsys.held = rows\nget_ipython().reset(new_session=False)")
    assert kernel.run("import sys\nheld = sys.held\nsys.kept()") == "[3]"


def test_unloading_ends_the_rewriting_but_keeps_functions_working(kernel):
    kernel.write("plain.py", "[Order(1)].total()")
    kernel.run("def total(orders): return orders.total()\n%reload_ext swarm_types")
    assert kernel.run("total(rows), rows.total()") == "(3, 3)"
    kernel.run("%unload_ext swarm_types")
    assert kernel.run("total(rows)") == "3"
    assert kernel.reply("rows.total()").error == NO_TOTAL
    assert kernel.reply("%run -i plain.py").error == NO_TOTAL
    assert kernel.completed("rows.tot") == []


def test_cloudpickle_takes_a_function_to_a_new_process(kernel):
    cell = """
        import cloudpickle, subprocess, sys
        job = cloudpickle.dumps(lambda: rows.total())
        worker = "import pickle, sys; print(pickle.load(sys.stdin.buffer)())"
        subprocess.check_output([sys.executable, "-c", worker], input=job).strip()
    """
    assert kernel.run(cell) == "b'3'"


SCRIPT = """
    import sys
    from swarm_types import groupmethod
    import beside

    class Cod:
        @groupmethod
        def tally(cls, school): return len(school)

    def tally(school): return school.tally()
    print(__name__, sys.argv[1:], tally([Cod()]))
"""


@pytest.mark.parametrize(
    ("command", "name"),
    [("work/cod.py", "__main__"), ("-i work/cod.py", "__main__"), ("-n work/cod.py", "cod")],
)
def test_run_rewrites_a_script(kernel, command, name):
    (kernel.folder / "work").mkdir(exist_ok=True)
    kernel.write("work/beside.py", "")
    kernel.write("work/cod.py", SCRIPT)
    assert kernel.run(f"%run {command} -x") == f"{name} ['-x'] 1\n"
    assert kernel.run("tally([Cod(), Cod()])") == "2"


def test_run_rewrites_a_file_of_cells(kernel):
    kernel.write("cells.ipy", "%timeit -q -n1 -r1 print(rows.total())")
    assert kernel.run("%run cells.ipy") == "3\n"


@pytest.mark.parametrize(
    ("option", "script"),
    [
        ("", "def fail(number):\n    return number.real / 0\nfail(1)"),
        ("", "def fail(:"),
        ("", "return"),
        ("", "raise SystemExit(0)"),
        ("", "raise SystemExit('stop')"),
        ("-e", "raise SystemExit('stop')"),
    ],
)
def test_run_reports_the_end_of_a_script_as_ipython_does(kernel, option, script):
    kernel.write("ending.py", script)
    ours = kernel.reply(f"%run {option} ending.py")
    kernel.run("%unload_ext swarm_types")
    assert ours == kernel.reply(f"%run {option} ending.py")


def test_run_keeps_its_help(kernel):
    cell = "get_ipython().find_line_magic('run').__doc__.splitlines()[0]"
    assert kernel.run(cell) == "'Run the named file inside IPython as a program.'"
