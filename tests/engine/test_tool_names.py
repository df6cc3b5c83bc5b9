"""`@tool(name=...)`."""

from envgen.blueprint.parse import examine, parse
from envgen.engine.program import Program
from envgen.fusion.merging import fuse
from tests.emit.harness import assert_equivalent, attempt, emit, load, service_of
from tests.kit import blueprint


def named(name):
    return blueprint(f'''
        @tool(name="{name}")
        def wash(cup: Cup) -> bool:
            """Wash a cup."""
            cup.washed = True
            return cup.washed
        ''')


def test_the_emitted_service_knows_a_tool_by_its_given_name_alone(tmp_path):
    world = emit(named("wash-cup"), tmp_path)
    assert_equivalent(world, tmp_path, 3)
    service = service_of(load(tmp_path))
    service.open(tmp_path / "state.sqlite")
    cup = {"cup_id": service.call("list_cups", {"person_id": "P-1"})[0]["id"]}
    assert attempt(service, "wash-cup", cup) == ("true", None)
    assert "wash-cup" in attempt(service, "wash", cup)[1]
    service.close()


def test_fusion_prefixes_a_given_name():
    source = named("wash-cup")
    fused = fuse([parse(source, "a.py"), parse(source.replace('"cups"', '"mugs"'), "b.py")])
    assert Program(parse(fused.source, "c.py")).writers == {"cups__wash-cup", "mugs__wash-cup"}


def test_a_name_that_is_taken_or_that_model_apis_refuse_is_an_error():
    for name in ("list_cups", "cups/wash", "", "submit_report", "w" * 65):
        assert ["name" in problem.message for problem in examine(named(name), "a.py").problems] == [
            True
        ]
