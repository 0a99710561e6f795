"""cattrs, msgspec, PyYAML and orjson. The hooks that the manual gives run with its examples."""

import re
from dataclasses import make_dataclass

import cattrs
import msgspec
import orjson
import pytest
import yaml

DATA = [{"weight": 2}]
JSON = b'[{"weight":2}]'


def assert_same(loaded, school):
    assert (type(loaded), list(loaded), loaded.total()) == (type(school), list(school), 2)


def test_cattrs_needs_hooks(pond, school):
    net, converter = make_dataclass("Net", [("catch", pond.School)]), cattrs.Converter()
    assert list(converter.unstructure(net(school))["catch"]) == [pond.Fish(2)]
    with pytest.raises(cattrs.StructureHandlerNotFoundError, match="Register a structure hook"):
        converter.structure({"catch": DATA}, net)


def test_cattrs_with_hooks(pond, school):
    def is_school(kind):
        return kind == pond.School

    net, converter = make_dataclass("Net", [("catch", pond.School)]), cattrs.Converter()
    converter.register_unstructure_hook_func(is_school, lambda it: converter.unstructure(list(it)))
    converter.register_structure_hook_func(
        is_school, lambda items, kind: kind(converter.structure(items, list[pond.Fish]))
    )
    assert converter.unstructure(net(school)) == {"catch": DATA}
    assert_same(converter.structure({"catch": DATA}, net).catch, school)


def test_msgspec_encodes_a_builtin_and_needs_a_hook_for_any_other(side, school):
    assert msgspec.json.encode(school, enc_hook=list) == JSON
    if side.holder == "other":
        with pytest.raises(TypeError, match="is unsupported"):
            msgspec.json.encode(school)
    else:
        assert msgspec.json.encode(school) == JSON


def test_msgspec_decodes_with_a_hook(pond, school):
    def build(kind, items):
        return kind(msgspec.convert(items, list[pond.Fish]))

    with pytest.raises(msgspec.ValidationError, match=r"Expected `.*`, got `list`"):
        msgspec.json.decode(JSON, type=pond.School)
    assert_same(msgspec.json.decode(JSON, type=pond.School, dec_hook=build), school)


def test_orjson_dumps_a_list_and_needs_a_default_for_any_other(side, school):
    assert orjson.dumps(school, default=list) == JSON
    if side.holder == "list":
        assert orjson.dumps(school) == JSON
    else:
        with pytest.raises(TypeError, match="not JSON serializable"):
            orjson.dumps(school)


def test_yaml_loads_what_it_dumps(school):
    text = yaml.dump({"one": school, "same": school})
    loaded = yaml.unsafe_load(text)
    assert_same(loaded["one"], school)
    assert loaded["one"] is loaded["same"]
    assert set(re.findall(r"swarm_types\.(_\w+)", text)) <= {"__restore__"}


@pytest.mark.without("view")
def test_yaml_keeps_attributes(school):
    school.boat = "Petrel"
    assert yaml.unsafe_load(yaml.dump(school)).boat == "Petrel"


def test_safe_dump_of_yaml_needs_a_representer(pond):
    class Dumper(yaml.SafeDumper): ...

    with pytest.raises(yaml.representer.RepresenterError, match="cannot represent an object"):
        yaml.dump(pond.School([]), Dumper=Dumper)
    Dumper.add_multi_representer(type(pond.School([])), Dumper.represent_list)
    assert yaml.dump(pond.School([]), Dumper=Dumper) == "[]\n"
