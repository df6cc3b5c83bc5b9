"""The report in Chromium. Screenshots are left in pytest's temporary folder."""

import shutil

import pytest

import envgen
from tests.conftest import generated
from tests.integration.report.conftest import VIEWS, unfold
from tests.report.kit import MARKUP, careless, marked_up, play, repeated, scripted


@pytest.fixture(scope="module")
def report(clinic_dir, tmp_path_factory, written):
    folder = shutil.copytree(clinic_dir, tmp_path_factory.mktemp("report") / "clinic")
    play(folder, limit=60)
    return written(folder)


def test_markup_shows_as_text_and_nothing_is_requested(page, tmp_path, written):
    folder = generated(tmp_path / "pack", marked_up(tmp_path), 40)
    pack = envgen.load(folder)
    task = next(task for task in pack.tasks if MARKUP in task.prompt)
    calls = [
        {"name": "list_pets", "arguments": {"owner_id": task.user}},
        {"name": MARKUP, "arguments": {MARKUP: MARKUP}},
        {"name": "submit_report", "arguments": {"answers": {"amount_owed": MARKUP}}},
    ]
    play(folder, scripted(calls, MARKUP), name=MARKUP, samples=1)
    path = written(folder)
    page.open(path, f"tasks?task={task.id}")
    unfold(page)
    assert page.texts("blockquote") == [task.prompt]
    assert MARKUP in page.texts(".rollout .result :is(td, dd)")  # the row itself
    assert MARKUP in page.texts(".said p")
    assert MARKUP in page.texts(".call b")
    page.screenshot(tmp_path / "markup.png")
    for view in [*VIEWS, f"tasks?q={MARKUP}&tag={MARKUP}"]:
        page.show(view)
        if view in ("overview", "rates", "tools", "policy"):
            assert MARKUP in page.texts("main")[0]
        assert page.run("[document.images.length, document.scripts.length]") == [0, 2]
    assert page.requests() == [path.as_uri()]


def test_the_policy_stops_what_the_page_never_tries(chromium, report):
    chromium.open(report)
    attempt = "(() => { try { document.body.innerHTML = '<b>' } catch (e) { return e.name } })()"
    assert chromium.run(attempt) == "TypeError"
    assert chromium.run("fetch('data:,a').then(() => 'fetched', () => 'refused')") == "refused"
    assert chromium.problems()


def test_a_failure_is_reached_and_read_by_keyboard(page, report, clinic):
    page.open(report)
    page.press("Tab", "Tab", "Tab", "Enter")
    first = page.texts(".detail .id")
    assert page.texts(".reasons .fault") and page.texts(".differs") and page.texts(".chat .call")
    page.press("/", *["Tab"] * 7, "ArrowDown")
    assert page.texts(".detail .id") != first
    page.press("ArrowUp", "Enter", "Tab", "Enter")
    assert page.texts(".detail .id") == first
    assert not page.run("document.querySelector('.detail details').open")
    page.press("Escape", "End")
    assert page.texts("blockquote") == [clinic.tasks[-1].prompt]
    page.press("/", *clinic.tasks[70].id)
    assert page.texts("blockquote") == [clinic.tasks[70].prompt]
    page.press("!")
    assert page.texts(".detail") == ["No task matches."]


def test_filters_combine_and_links_lead_to_them(page, report, clinic):
    page.open(report, "mix")
    page.run("document.querySelector('a[href=\"#tasks?request=pay\"]').click()")
    page.wait("document.querySelector('.list')")
    paying = [task for task in clinic.tasks if "pay" in task.requests]
    assert len(page.texts(".list li")) == len(paying)
    page.run("document.querySelector('select[name=split]').focus()")
    page.press("ArrowDown")
    assert len(page.texts(".list li")) == sum(task.split == "test" for task in paying) > 0
    assert "split=test" in page.run("location.hash")
    page.show("tasks?outcome=always+passed")
    assert set(page.texts(".list .badge")) == {"4/4 passed"}


def test_the_pictures_focus_on_one_node(page, report):
    page.open(report, "ontology")
    page.run("document.querySelector('[aria-label=Appointment]').focus()")
    page.press("Enter")
    assert "slot_id" in page.texts("td code")
    assert len(page.texts(".link.chosen")) == 3  # its pet, its slot, and an invoice's
    page.show("tools?tool=cancel_appointment")
    assert "list_appointments" in page.texts(".neighbour text")
    page.run("document.querySelector('.neighbour[aria-label^=list_appointments]').focus()")
    page.press("Enter")
    assert page.texts(".node") == ["list_appointments"]


def test_a_pack_without_rollouts_has_its_tasks(page, library_dir, library, tmp_path, written):
    page.open(written(shutil.copytree(library_dir, tmp_path / "library")), "tasks")
    assert page.texts("blockquote") == [library.tasks[0].prompt]
    assert page.texts(".chat .call b") == [call["name"] for call in library.tasks[0].solution]
    for view in VIEWS[3:]:
        page.show(view)
        assert page.texts(".card")


def test_100_000_tasks_are_sampled_and_it_says_so(page, clinic_dir, clinic, tmp_path, written):
    folder = repeated(clinic_dir, tmp_path / "big", 100_000)
    play(folder, careless(clinic, 1), limit=50, samples=1)
    path = written(folder)
    assert path.stat().st_size < 10_000_000
    page.open(path, "tasks")
    note = page.texts("main > .callout")[0]
    assert "2,000 of 100,000 tasks (all 50 with a failure, 1,950 taken at even steps" in note
    assert page.texts(".list .badge") == ["0/1 passed"] * 50
    assert len(page.texts(".list li")) < 500
