import json
from pathlib import Path

import pytest

from envgen.design.api import read_api
from envgen.design.arguments import differences
from envgen.design.responses import departures
from envgen.errors import EnvgenError

OPENAPI = Path(__file__).parents[1] / "data" / "designs" / "inputs" / "openapi.yaml"
TEXT, COUNT = {"type": "string"}, {"type": "integer"}


def shape(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


@pytest.fixture
def read(tmp_path):
    def read(document, *only):
        path = tmp_path / "api"
        path.write_text(document if isinstance(document, str) else json.dumps(document))
        return read_api(path, only)

    return read


@pytest.mark.parametrize(
    "wrap",
    [
        lambda s: {"tools": [{"name": "find", "inputSchema": s}]},
        lambda s: {"jsonrpc": "2.0", "result": {"tools": [{"name": "find", "inputSchema": s}]}},
        lambda s: [{"type": "function", "function": {"name": "find", "parameters": s}}],
        lambda s: [{"type": "function", "name": "find", "parameters": s}],
        lambda s: {"functions": [{"name": "find", "parameters": s}]},
        lambda s: {"name": "find", "input_schema": s},
    ],
)
def test_every_kind_of_tool_list_gives_the_same_tool(read, wrap):
    given = shape(
        ["q"], q={"$ref": "#/$defs/Q"}, n={"anyOf": [COUNT, {"type": "null"}], "default": None}
    )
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
    assert "uploadClaimPhoto: its optional body is left out" in notes
    assert "metadata[] may be anything, and is text in the mock" in notes
    assert "redirect-to-locker" in tools


def test_what_the_language_cannot_express_is_named(read):
    tree = shape(["node"], node={"$ref": "#"})
    upload = shape(["x"], x=TEXT | {"format": "binary"})
    far = shape(["x"], x={"$ref": "other.json#/X"})
    schemas = {"tree": tree, "upload": upload, "far": far, "list": {}}
    api = read([{"name": name, "parameters": schema} for name, schema in schemas.items()])
    assert [(tool.name, tool.function) for tool in api.tools] == [("list", "list_")]
    assert api.notes[:3] == [
        "tree is left out: it holds itself.",
        "upload is left out: x is a file.",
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
    assert api.tools[0].schema == shape(
        floor=TEXT | {"enum": ["1", "G"]}, size=TEXT | {"enum": ["auto", "1"]}, n=COUNT
    )
    assert api.notes == ["set: n has enum values that the mock's schema cannot show."]


def test_yaml_words_stay_words(read):
    api = read(
        "- name: set\n  parameters: {properties: {on: {enum: [on, 2026-01-31, 09:00, 10:30]}}}"
    )
    assert api.tools[0].schema["properties"]["on"]["enum"] == ["on", "2026-01-31", "09:00", "10:30"]


@pytest.mark.parametrize(
    ("document", "said"),
    [
        ("{[", "neither JSON nor YAML"),
        ("hello", "not an MCP tools/list result"),
        ("A handbook, given by mistake. " * 3, "not an MCP tools/list result"),
        ("", "not an MCP tools/list result"),
        ({"swagger": "2.0"}, "no tool that can be mocked"),
        ("[" * 100_000, "nested too deeply"),
        ("- " * 5000 + "x", "nested too deeply"),
        ("? [a]\n: b", "the key in line 1 is not text"),
        (
            "- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "limit for YAML",
        ),
        ("&a [*a]", "nested too deeply"),
        ('{"name": "a"}\n{"name": "b",}', "line 2 column 14"),
        ({"tools": []}, "no tool that can be mocked"),
        ([{"name": f"t{n}"} for n in range(61)], "at most 60"),
    ],
    ids=range(13),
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


def route(operation, method="post", path="/a", version=None, **more):
    return {**(version or {"openapi": "3.0.3"}), "paths": {path: {method: operation}}, **more}


def body(schema, media="application/json"):
    return {"requestBody": {"required": True, "content": {media: {"schema": schema}}}}


def test_swagger_2_has_types_in_its_parameters_and_a_body_among_them(read):
    parameters = [
        {"name": "id", "in": "path", "type": "integer"},
        {"name": "sort", "in": "QUERY", "type": "array", "items": TEXT, "required": True},
        {"name": "token", "in": "header", "type": "string"},
        {"name": "scan", "in": "formData", "type": "file"},
        {"name": "pet", "in": "body", "schema": {"$ref": "#/definitions/Pet"}},
    ]
    operation = {"parameters": parameters, "responses": {"200": {"schema": COUNT}}}
    pet = shape(["name"], name=TEXT, id=TEXT)
    api = read(route(operation, "put", "/pets/{id}", {"swagger": "2.0"}, definitions={"Pet": pet}))
    sort = {"type": "array", "items": TEXT}
    assert api.tools[0].schema == shape(
        ["id", "sort", "name"], id=COUNT, sort=sort, name=TEXT, body_id=TEXT
    )
    assert api.tools[0].result == COUNT
    assert api.notes == [
        "put_pets_id: the id in the body becomes body_id, as there is another.",
        "put_pets_id: the optional scan is left out, as scan is a file.",
        "Headers and cookies are left out, as transport: token.",
    ]


def test_json_lines_may_use_pythons_names_for_types(read):
    pay = {"type": "dict", "properties": {"amount": {"type": "float"}}, "required": ["amount"]}
    lines = [{"name": "pay", "parameters": pay}, {"name": "ping", "parameters": {"type": "dict"}}]
    api = read("\ufeff" + "\r\n".join(map(json.dumps, lines)))
    assert [t.schema for t in api.tools] == [shape(["amount"], amount={"type": "number"}), shape()]


def test_pages_of_an_mcp_list_are_joined_and_a_missing_one_is_named(read):
    first = json.dumps({"result": {"tools": [{"name": "a"}], "nextCursor": "2"}})
    assert "ends with a nextCursor" in read(first).notes[0]
    api = read(first + '\n{"result": {"tools": [{"name": "b"}]}}')
    assert ([tool.name for tool in api.tools], api.notes) == (["a", "b"], [])


@pytest.mark.parametrize(
    ("given", "kept", "said"),
    [
        ({"oneOf": [TEXT, COUNT]}, TEXT, "takes the string"),
        ({"type": ["integer", "string"]}, COUNT, "takes the integer"),
        (
            {"anyOf": [TEXT | {"enum": [""]}, shape(city=TEXT)]},
            shape(city=TEXT),
            "takes the object",
        ),
        ({"anyOf": [{"$ref": "b.json"}, COUNT]}, COUNT, "takes the integer"),
        (
            {
                "oneOf": [
                    shape(["k", "a"], k={"const": "a"}, a=TEXT),
                    shape(["k"], k={"const": "b"}),
                ]
            },
            shape(["k"], k=TEXT | {"enum": ["a", "b"]}, a=TEXT),
            "the fields of them all",
        ),
        ({"prefixItems": [COUNT, COUNT]}, {"type": "array", "items": COUNT}, "is a tuple"),
        ({}, TEXT, "may be anything"),
    ],
)
def test_a_usable_branch_is_kept_with_a_note(read, given, kept, said):
    api = read([{"name": "set", "parameters": shape(["x"], x=given)}])
    assert api.tools[0].schema == shape(["x"], x=kept)
    assert [said in note for note in api.notes] == [True]


def test_a_body_keeps_the_fields_of_its_choices_and_refinements(read):
    choice = shape(kind=TEXT) | {"oneOf": [shape(["card"], card=TEXT), shape(["iban"], iban=TEXT)]}
    assert read(route(body(choice))).tools[0].schema == shape(card=TEXT, iban=TEXT, kind=TEXT)
    refined = {
        "allOf": [
            shape(name=COUNT),
            {"required": ["name"], "properties": {"name": {"description": "A."}}},
        ]
    }
    assert read(route(body(refined, "*/*"))).tools[0].schema == shape(
        ["name"], name=COUNT | {"description": "A."}
    )
    either = {"oneOf": [{"type": "array", "items": TEXT}, shape(tag=TEXT)]}
    assert read(route(body(either))).tools[0].schema == shape(tag=TEXT)


def test_null_is_kept_where_it_is_required_and_named_where_it_is_not(read):
    api = read(
        route(body(shape(["a"], a=TEXT | {"nullable": True}, b={"type": ["string", "null"]})))
    )
    assert api.notes == ["post_a: b may be null, which the mock takes as leaving it out."]
    wanted = api.tools[0].schema
    assert list(differences(wanted, shape(["a"], a=TEXT, b=TEXT))) == ["a must accept null"]
    assert not list(differences(wanted, shape(["a"], a={"type": ["string", "null"]}, b=TEXT)))


def test_a_type_that_holds_itself_is_cut_where_it_comes_round(read):
    tree = shape(["text"], text=TEXT, reply={"$ref": "#"})
    api = read([{"name": "post", "parameters": tree}])
    assert api.tools[0].schema == shape(["text"], text=TEXT, reply=shape(["text"], text=TEXT))
    assert api.notes == ["post: the optional reply.reply is left out, as it holds itself."]


def test_a_schema_is_found_by_its_id_and_an_unquoted_reference_costs_one_argument(read):
    api = read(
        "openapi: 3.1.0\ncomponents: {schemas: {N: {$id: /n, type: integer}}}\npaths:\n"
        " /a:\n  post:\n   requestBody:\n    content:\n     application/json:\n      schema:\n"
        "       properties:\n        n: {$ref: /n}\n        x:\n         $ref: #/components/X\n"
    )
    assert api.tools[0].schema == shape(n=COUNT)
    assert api.notes == [
        "post_a: the optional x is left out, as its $ref is empty (in YAML, # needs quotes)."
    ]


def test_yaml_merges_work_and_do_not_multiply(read):
    steps = "".join(f"  a{n}: &a{n} {{<<: [{f'*a{n - 1},' * 9}]}}\n" for n in range(1, 30))
    api = read(
        f"x:\n  a0: &a0 {{type: string, format: a}}\n{steps}"
        f"name: set\nparameters: {{properties: {{q: {{<<: *a29, format: b}}}}}}"
    )
    assert api.tools[0].schema == shape(q=TEXT | {"format": "b"})


def test_names_change_only_where_model_apis_refuse_them(read):
    names = ["get-user", "get_user", "issues/list-all", "2fa", "submit_report"]
    api = read([{"name": name, "parameters": shape(**{"sent<": TEXT})} for name in names])
    assert [(tool.name, tool.function) for tool in api.tools] == [
        ("get-user", "get_user_"),
        ("get_user", "get_user"),
        ("issues_list-all", "issues_list_all"),
        ("2fa", "tool_2fa"),
        ("submit_report_", "submit_report_"),
    ]
    assert api.tools[0].schema == shape(sent_lt=TEXT | {"description": "sent<"})


LARGE = {
    "openapi": "3.0.3",
    "paths": {
        f"/{tag}/p{n}": {"get": {"operationId": f"{tag}/get{n}", "tags": [tag.title()]}}
        for tag, count in [("pets", 50), ("vets", 30)]
        for n in range(count)
    },
}


def test_only_picks_by_name_tag_or_path_and_too_many_tools_gets_the_groups(read):
    assert len(read(LARGE, "vets").tools) == 30
    picked = read(LARGE, "/vets/p2?", "pets/get1", "pets_get2").tools
    assert [tool.name for tool in picked] == [
        "pets_get1",
        "pets_get2",
        *(f"vets_get{n}" for n in range(20, 30)),
    ]
    with pytest.raises(EnvgenError, match=r"has 80 tools.*--only.*\n +50  Pets\n +30  Vets$"):
        read(LARGE)
    with pytest.raises(EnvgenError, match=r'"Vetz" matches no tool.* Did you mean "Vets"'):
        read(LARGE, "Vetz")


def test_a_group_is_counted_by_what_its_pattern_picks(read):
    paths = {f"/{top}/{n}": {"get": {}} for top in ("pet", "pets", "vets") for n in range(21)}
    with pytest.raises(EnvgenError, match=r"42  /pet\*\n +21  /pets\*\n +21  /vets\*$"):
        read({"swagger": "2.0", "paths": paths})


def test_a_result_is_held_to_the_response(read):
    label = {"oneOf": [TEXT, shape(name=TEXT)]}
    issue = shape(
        ["id", "state", "html_url"], id=COUNT, state={"enum": ["open"]}, html_url=TEXT,
        user=shape(["login", "id"], login=TEXT, id=COUNT), label=label,
    )  # fmt: skip
    content = {"application/json": {"schema": {"type": "array", "items": issue}}}
    api = read(route({"responses": {"200": {"content": content}, "404": {}}}))
    assert (
        'Result = {id: integer, state: "open", '
        "user?: {login: string, id: integer}, label?: string|{name?: string}}" in api.outline()
    )
    wanted = api.tools[0].result
    right = {"id": 1, "state": "open", "user": {"login": "a"}}
    assert not list(departures(wanted, [right | {"label": "a"}, right | {"label": {"name": "a"}}]))
    assert list(departures(wanted, [{"id": "I-1", "user": {"nick": "a"}, "user_id": "U-1"}])) == [
        "result[] has user_id, which the API does not give",
        "result[] lacks state",
        "result[].id is of type string, and must be of type integer",
        "result[].user has nick, which the API does not give",
    ]
