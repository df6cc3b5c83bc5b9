"""More wordings from a model, and what goes back to the designer from running its draft."""

import ast
import json

import envgen
from envgen.blueprint.parse import parse
from envgen.design.reword import template
from envgen.design.wordings import with_wordings
from tests.design.designer import SOUND, Designer, verdicts
from tests.kit import blueprint

SOURCE = blueprint('''
    @tool
    def paint(cup: Cup, colour: str) -> None:
        """Paint."""
        cup.colour = colour

    @request
    def repaint(user: Person) -> None:
        cup, colour = choose(user.cups), fake.color_name()
        say(f'Paint {cup} "{colour}", in 2 coats, café style.')
        paint(cup, colour)
''')
GOOD = """I'd like "{colour}" on {cup}: 2 coats."""
WRITTEN = [
    'Paint {cup} "{colour}", in 3 coats.',
    "Paint {cup} {colour}, in 2 coats.",
    'Paint it "{colour}", in 2 coats.',
    'Paint {cup} "{colour}" in 2 coats for {user.name}.',
    'Never paint {cup} "{colour}" in 2 coats.',
    GOOD,
]


def test_only_wordings_that_pass_both_checks_reach_the_pack_and_are_paid_for_once(
    generate, tmp_path
):
    (tmp_path / "cups.py").write_text(SOURCE, "utf-8")
    written = json.dumps({"requests": [{"name": "repaint", "wordings": WRITTEN}]})
    with Designer(wordings=[written], same_wording=['{"same": [2, 9]}']) as server:
        for _ in range(2):
            result = generate(server, "cups.py", "--wordings", 6, describe=None)
            assert "Kept 1 of 6 new wordings" in result.output
    assert server.stages == ["wordings", "same_wording"]
    pack = envgen.load(tmp_path / "generated/cups")
    stored = parse((pack.path / "blueprint.py").read_text("utf-8"), "b.py")
    assert [template(w) for w in stored.requests["repaint"].wordings][1:] == [GOOD]
    assert any(turn["text"].startswith("I'd like") for task in pack.tasks for turn in task.turns)


def test_wordings_are_added_however_the_call_is_laid_out():
    for layout in ("say({})", "say(({}),)", "say(\n{},  # a, b\n    )", "say(\n{}  # a, b\n    )"):
        old = SOURCE.split("say(")[1].split(")\n")[0]
        source = SOURCE.replace(f"say({old})", layout.format(old))
        new = with_wordings(parse(source, "b.py"), {"repaint": ['f"{cup} {colour}"']})
        assert new.count("\n") == source.count("\n")
        assert (
            ast.unparse(parse(new, "b.py").requests["repaint"].wordings[1]) == "f'{cup} {colour}'"
        )


def test_the_designer_hears_of_wasted_draws_and_of_what_is_implausible(generate):
    def doubting(body):
        doubt = {"name": "populate", "why": "No vet is open at night."}
        return json.dumps(json.loads(verdicts(body)) | {"implausible": [doubt]})

    picky = SOUND["requests"].replace("    say(", "    assume(chance(9))\n    say(", 1)
    with Designer(requests=[picky], review=[doubting]) as server:
        assert generate(server).exit_code == 0
    assert "\nOwner " in server.asked("review")[0]
    (repair,) = server.asked("repair")
    assert "populate: This is implausible: No vet is open at night." in repair
    assert "did not hold (at `assume(chance(9))`)" in repair
    plan = server.requests[server.stages.index("plan")]["messages"][0]["content"]
    assert "# Mentions" in plan and "```python block" not in plan
