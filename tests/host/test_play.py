import json

from click.testing import CliRunner

from envgen.cli import main
from tests.host.serving import solution


def play(folder, lines, *options):
    result = CliRunner().invoke(main, ["play", str(folder), *options], input="\n".join(lines))
    assert result.exit_code == 0, result.output
    return result


def test_typing_the_solution_earns_the_reward(clinic_dir, clinic):
    task = clinic.tasks[3]
    lines = [f"{call['name']} {json.dumps(call['arguments'])}" for call in solution(task)]
    output = play(clinic_dir, [*lines, "/grade"], "--task", task.id).output
    assert task.prompt in output and "Reward 1, progress 100%" in output


def test_doing_nothing_shows_the_reasons(clinic_dir, clinic, task):
    reasons = clinic.start(task).grade().reasons
    assert play(clinic_dir, []).output.endswith("".join(f"- {reason}\n" for reason in reasons))
    assert json.loads(play(clinic_dir, ["list_vets"], "--json").stdout)["reasons"] == reasons


def test_pairs_follow_the_schema_and_slips_do_not_end_the_game(clinic_dir, task):
    lines = ["/tols", "get_pet PET-1", "get_pet 'open", "/tools get_pet"]
    output = play(clinic_dir, [*lines, f"update_phone owner_id={task.user} phone=5550100"]).output
    assert 'Did you mean "/tools"?' in output
    assert output.count("Not called") == 2
    assert '"phone": "5550100"' in output


def test_a_spoken_conversation_is_held_with_say(clinic_dir):
    output = play(clinic_dir, ["/say Who are you?"], "--spoken").output
    assert "@example.com" in output.partition("Task ")[2] and "submit_report" not in output


def test_a_list_needs_no_quoting(clinic_dir):
    lines = ["submit_report declined=notice,goodwill", 'submit_report declined=["notice"]']
    assert play(clinic_dir, lines).output.count("Recorded.") == 2


def test_a_report_may_follow_the_tool_that_ends_the_conversation(library_dir):
    output = play(library_dir, ["call_manager summary=Help", "submit_report"]).output
    assert "The conversation is over." in output and "Recorded." in output
