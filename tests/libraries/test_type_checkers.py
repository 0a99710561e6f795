"""typeguard and beartype, which check types at run time."""

import pytest
import typeguard
from beartype.roar import BeartypeCallHintParamViolation

CHECKERS = {
    "typeguard": ("from typeguard import typechecked as checked", typeguard.TypeCheckError),
    "beartype": ("from beartype import beartype as checked", BeartypeCallHintParamViolation),
}


@pytest.mark.parametrize("place", ["class_decorator", "method_decorator"])
@pytest.mark.parametrize("checker", CHECKERS)
def test_decorator_checks_the_arguments_and_keeps_the_options(load, checker, place):
    imports, error = CHECKERS[checker]
    pond = load(imports=imports, **{place: "@checked"})
    school = pond.School([pond.Fish(1), pond.Fish(2)])
    assert (school.total(2), school.size, school.heavy().total()) == (6, 2, 2)
    with pytest.raises(error, match="times"):
        school.total("2")


def test_import_hook_of_typeguard(load):
    with typeguard.install_import_hook("pond"):
        pond = load()
    assert (pond.School([]).total(), pond.School([]).size) == (0, 0)
    with pytest.raises(typeguard.TypeCheckError, match="times"):
        pond.School([]).total("2")


def test_import_hook_of_beartype(side, project):
    main = """
        from beartype.claw import beartype_package
        beartype_package("pond")
        from pond import Fish, School
        print(School([Fish(2)]).heavy().total(), School([]).size)
        School([]).total("2")
    """
    project.write({"pond.py": side.source(), "main.py": main})
    done = project.python("main.py")
    assert done.stdout == "2 0\n"
    assert "BeartypeCallHintParamViolation" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("checker", CHECKERS)
def test_annotation_takes_the_collection_and_no_plain_list(load, checker):
    imports, error = CHECKERS[checker]
    function = '@checked\ndef weigh(school: "School") -> int: return school.total()'
    pond = load(imports=f"{imports}\n{function}")
    assert pond.weigh(pond.School([pond.Fish(2)])) == 2
    with pytest.raises(error):
        pond.weigh([pond.Fish(2)])
