import json
from pathlib import Path

import pytest

from envgen.design.api import read_api
from envgen.design.arguments import differences
from envgen.errors import EnvgenError

OPENAPI = Path(__file__).parents[1] / "data" / "designs" / "inputs" / "openapi.yaml"
TEXT, COUNT = {"type": "string"}, {"type": "integer"}


def shape(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


@pytest.fixture
def read(tmp_path):
    def read(document):
        path = tmp_path / "api"
        path.write_text(document if isinstance(document, str) else json.dumps(document))
        return read_api(path)

    return read


@pytest.mark.parametrize(
    "wrap",
    [
        lambda s: {"tools": [{"name": "find", "inputSchema": s}]},
        lambda s: {"jsonrpc": "2.0", "result": {"tools": [{"name": "find", "inputSchema": s}]}},
        lambda s: [{"type": "function", "function": {"name": "find", "parameters": s}}],
        lambda s: [{"type": "function", "name": "find", "parameters": s}],
    ],
)
def test_every_kind_of_tool_list_gives_the_same_tool(read, wrap):
    given = shape(["q"], q={"$ref": "#/$defs/Q"}, n={"anyOf": [COUNT, {"type": "null"}]})
    api = read(wrap(given | {"$defs": {"Q": TEXT}}))
    assert [(t.name, t.schema) for t in api.tools] == [("find", shape(["q"], q=TEXT, n=COUNT))]
    assert api.notes == []


def test_an_operation_takes_its_path_query_and_body():
    api = read_api(OPENAPI)
    tools = {tool.name: tool.schema for tool in api.tools}
    assert tools["addAddress"]["required"] == ["customerId", "label", "street", "city"]
    assert "id" not in tools["addAddress"]["properties"]
    parcel = tools["createShipment"]["properties"]["parcel"]
    assert parcel["properties"]["size"]["enum"] == ["small", "medium", "large"]
    notes = "\n".join(api.notes)
    assert "uploadClaimPhoto is left out" in notes
    assert "redirect-to-locker becomes redirect_to_locker" in notes
    assert "the optional metadata is left out" in notes


def test_what_the_language_cannot_express_is_named(read):
    tree = shape(["node"], node={"$ref": "#"})
    either = shape(["x"], x={"oneOf": [TEXT, {"type": "array", "items": TEXT}]})
    far = shape(["x"], x={"$ref": "other.json#/X"})
    schemas = {"tree": tree, "either": either, "far": far, "list": {}}
    api = read([{"name": name, "parameters": schema} for name, schema in schemas.items()])
    assert [tool.name for tool in api.tools] == ["list_"]
    assert api.notes[:3] == [
        "tree is left out: it holds itself, or is nested too deeply.",
        "either is left out: x is a choice of types.",
        "far is left out: other.json#/X is in another file.",
    ]


def test_a_path_that_is_a_reference_is_followed_or_named(read):
    paths = {"/a": {"$ref": "#/components/pathItems/A"}, "/b": {"$ref": "b.yaml"}}
    components = {"pathItems": {"A": {"get": {}}}}
    api = read({"openapi": "3.1.0", "paths": paths, "components": components})
    assert [tool.name for tool in api.tools] == ["get_a"]
    assert api.notes == ["/b is left out: b.yaml is in another file."]


def test_no_enum_is_asked_for_that_no_mock_could_match(read):
    given = shape(
        floor=TEXT | {"enum": [1, "G"]}, size={"enum": ["auto", 1]}, n=COUNT | {"enum": ["1"]}
    )
    api = read([{"name": "set", "parameters": given}])
    assert api.tools[0].schema == shape(floor=TEXT | {"enum": ["1", "G"]})
    assert len(api.notes) == 2


def test_yaml_words_stay_words(read):
    api = read("- name: set\n  parameters: {properties: {on: {enum: [on, no, 2026-01-31]}}}")
    assert api.tools[0].schema["properties"]["on"]["enum"] == ["on", "no", "2026-01-31"]


@pytest.mark.parametrize(
    ("document", "said"),
    [
        ("{[", "neither JSON nor YAML"),
        ("hello", "not an MCP tools/list result"),
        ("A handbook, given by mistake. " * 3, "not an MCP tools/list result"),
        ("", "not an MCP tools/list result"),
        ({"swagger": "2.0"}, "Convert it to OpenAPI 3"),
        ({"tools": []}, "no tool that can be mocked"),
        ([{"name": f"t{n}"} for n in range(61)], "at most 60"),
    ],
)
def test_a_wrong_file_is_refused(read, document, said):
    with pytest.raises(EnvgenError, match=said):
        read(document)


def test_a_mock_may_narrow_text_and_change_nothing_else():
    size = TEXT | {"enum": ["s", "m"]}
    wanted = shape(["to"], to=TEXT, size=size, box=shape(n=COUNT))
    assert not list(differences(wanted, shape(["to"], to=size, size=size, box=shape(n=COUNT))))
    mock = shape(to=COUNT, size=TEXT | {"enum": ["s"]}, box=shape(count=COUNT))
    assert list(differences(wanted, mock)) == [
        "to must be required",
        "to accepts 1, and the API takes only the type string",
        "size must accept 'm'",
        "box.count is not in the API",
        "box.n is missing",
    ]


@pytest.mark.parametrize(
    "ref", ["#/$defs/none", "#/required/5", "#/required/x", "#/$defs/n/minimum/x", "#anchor"]
)
def test_a_reference_to_nothing_costs_only_its_argument(read, ref):
    given = shape(["q"], q=TEXT, x={"$ref": ref}) | {"$defs": {"n": {"minimum": 1}}}
    api = read([{"name": "find", "parameters": given}])
    assert api.tools[0].schema == shape(["q"], q=TEXT)
    assert api.notes == [f"find: the optional x is left out, as {ref} is not in the file."]


def test_a_reference_to_a_file_that_exists_is_not_followed(read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other = tmp_path / "other.json"
    other.write_text(json.dumps(TEXT))
    refs = {"a": other.name, "b": str(other), "c": other.as_uri()}
    given = shape(**{name: {"$ref": ref} for name, ref in refs.items()})
    api = read([{"name": "find", "parameters": given | {"$id": tmp_path.as_uri() + "/"}}])
    assert api.tools[0].schema == shape()
    assert [note.endswith("is in another file.") for note in api.notes] == [True] * 3


def test_references_that_multiply_at_each_step_are_given_up(read):
    steps = {f"s{n}": {"allOf": [{"$ref": f"#/$defs/s{n + 1}"}] * 9} for n in range(9)}
    bomb = shape(["x"], x={"$ref": "#/$defs/s0"}) | {"$defs": steps | {"s9": TEXT}}
    api = read([{"name": "bomb", "parameters": bomb}, {"name": "fine"}])
    assert api.notes == ["bomb is left out: its schema is too large, or refers to itself."]
