"""pydantic, FastAPI, and the templates of Jinja and Django."""

from typing import Annotated, Any

import jinja2.sandbox
import pytest
from django.template import Context, Engine
from fastapi import Body, FastAPI
from fastapi.encoders import jsonable_encoder
from fastapi.testclient import TestClient
from pydantic import BaseModel, Field, TypeAdapter

from swarm_types import Swarm, SwarmList, SwarmTuple

DATA = [{"weight": 2}]
ALTERS_DATA = """
def alters_data(function):
    function.alters_data = True
    return function
"""


@pytest.fixture
def field(side, pond):
    """The type of a field. pydantic knows no subclass of a builtin, so the builtin stands in."""
    return pond.School if side.is_swarm else list[pond.Fish]


@pytest.mark.without("wrapper class")
def test_pydantic_dumps_a_value_of_no_declared_type(school):
    assert TypeAdapter(Any).dump_python(school, mode="json") == DATA


@pytest.mark.without("wrapper class", "view")
def test_fastapi_answers_with_the_elements(field, school):
    app = FastAPI()
    app.get("/bare")(lambda: school)
    app.get("/inside")(lambda: {"catch": school})
    app.get("/declared", response_model=field)(lambda: school)
    answers = [TestClient(app).get(path).json() for path in ("/bare", "/inside", "/declared")]
    assert answers == [DATA, {"catch": DATA}, DATA]


class User(BaseModel):
    name: str = Field("Ann", serialization_alias="Name")
    nickname: str | None = None
    password: str = "secret"


class Page(BaseModel):
    users: Any


SWARMS = [Swarm[User], SwarmList[User], SwarmTuple[User]]
NO_PASSWORD = {"__all__": {"password"}}


@pytest.mark.parametrize("make", SWARMS)
@pytest.mark.parametrize(
    "options",
    [
        {"exclude": {"users": NO_PASSWORD}},
        {"exclude": {"users": {-1}}},
        {"include": {"users": {0: {"name"}}}},
        {"by_alias": True, "exclude_none": True},
        {"exclude_unset": True},
    ],
)
def test_pydantic_applies_its_options_to_a_swarm_as_to_a_list(make, options):
    users = [User(), User(name="Bo")]
    page, expected = Page(users=make(users)), Page(users=users)
    assert page.model_dump(mode="json", **options) == expected.model_dump(mode="json", **options)
    assert page.model_dump_json(**options) == expected.model_dump_json(**options)
    assert page.model_dump_json(**options) != page.model_dump_json()


@pytest.mark.parametrize("make", SWARMS)
@pytest.mark.parametrize("model", [Any, list[User], Swarm[User]])
def test_fastapi_leaves_out_what_the_response_model_excludes(make, model):
    app = FastAPI()
    app.get("/", response_model=model, response_model_exclude=NO_PASSWORD)(lambda: make([User()]))
    assert TestClient(app).get("/").json() == [{"Name": "Ann", "nickname": None}]


@pytest.mark.parametrize("items", [[User()], [], [("name", "Ann")]])
def test_the_encoder_of_fastapi_refuses_a_view_whatever_it_holds(items):
    with pytest.raises(TypeError) as caught:
        jsonable_encoder({"users": Swarm[object](items)}, exclude={"password"})
    assert str(caught.value) == (
        "FastAPI cannot encode the view Swarm[object]: pass list(view) or a SwarmList, "
        "or give the endpoint a response model"
    )


def test_fastapi_reads_a_body_and_describes_it(pond, field):
    app = FastAPI()

    @app.post("/")
    def weigh(body: Annotated[field, Body()]):
        return pond.School(body).total()

    client = TestClient(app)
    assert client.post("/", json=DATA).json() == 2
    assert client.post("/", json=[{}]).status_code == 422
    body = client.get("/openapi.json").json()["paths"]["/"]["post"]["requestBody"]
    assert body["content"]["application/json"]["schema"]["items"] == {
        "$ref": "#/components/schemas/Fish"
    }


@pytest.mark.parametrize("kind", [jinja2.Environment, jinja2.sandbox.SandboxedEnvironment])
def test_jinja_calls_methods(school, kind):
    text = "{{ s.heavy().total(times=2) }} {{ s.size }} {{ s|length }} {{ s.other is defined }}"
    assert kind().from_string(text).render(s=school) == "4 1 1 False"


def test_django_template_calls_methods(school):
    text = "{{ s.heavy.total }} {{ s.size }} {% for f in s %}{{ f.weight }}{% endfor %}{{ s.no }}"
    assert Engine().from_string(text).render(Context({"s": school}, use_l10n=False)) == "2 1 2"


def test_no_template_calls_a_method_that_alters_data(load):
    school = load(imports=ALTERS_DATA, method_decorator="@alters_data").School([])
    assert Engine().from_string("<{{ s.total }}>").render(Context({"s": school})) == "<>"
    with pytest.raises(jinja2.sandbox.SecurityError):
        jinja2.sandbox.SandboxedEnvironment().from_string("{{ s.total() }}").render(s=school)
