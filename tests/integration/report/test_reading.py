"""Ordinary jobs, done in Chromium as a reader would. Screenshots are left in pytest's folder."""

import json
import re
import shutil

import pytest

import envgen
from envgen.episode.tools.noise import Noise
from envgen.grading.trace import Did
from tests.conftest import DATA, generated, shared
from tests.integration.report.conftest import VIEWS, unfold
from tests.report.kit import careless, play, recorded

CLIPPED = """[...document.querySelectorAll('header *, main *')].filter(node =>
    !node.closest('svg, .scroller, .list, option') && node.checkVisibility() && (
        node.getBoundingClientRect().right > innerWidth ||
        node.clientWidth && node.scrollWidth > node.clientWidth + 1)
).map(node => node.outerHTML.slice(0, 80))"""
# A select cuts its text without overflowing, so it is set beside a copy that may grow.
CUT_SELECTS = """[...document.querySelectorAll('select')].filter(box => {
    const free = document.body.appendChild(box.cloneNode(true));
    Object.assign(free.style, {width: 'auto', position: 'absolute'});
    const cut = box.offsetWidth + 1 < free.offsetWidth;
    free.remove();
    return cut;
}).map(box => box.name)"""


@pytest.fixture
def folder(clinic_dir, tmp_path):
    return shutil.copytree(clinic_dir, tmp_path / "clinic")


@pytest.fixture
def singles(tmp_path_factory, tmp_path):
    """Tasks of one request, most of them a cancellation or a refill."""
    recipe = tmp_path / "r.yaml"
    recipe.write_text(
        "lengths: {1: 1}\nrequests: {cancel: 9, refill: 9}\ncaps: {blind: 1, revealed: 1}\n"
    )
    return shared(tmp_path_factory, "singles", DATA / "clinic.py", 60, "--recipe", recipe)


@pytest.fixture(scope="module")
def packs(clinic_dir, library_dir, clinic, tmp_path_factory, written):
    """Two runs on two packs. In the clinic, the old one fails as many tasks as have a refill."""
    both = tmp_path_factory.mktemp("report") / "packs"
    refills = {task.prompt for task in clinic.tasks if "refill" in task.requests}
    others = [task.prompt for task in clinic.tasks if task.prompt not in refills][: len(refills)]
    for source in (clinic_dir, library_dir):
        folder = shutil.copytree(source, both / source.name)
        right = careless(envgen.load(folder), 0)
        for name, failed in [("old", others), ("new", refills)]:

            def act(messages, tools, right=right, failed=failed):
                return "No." if messages[1]["content"] in failed else right(messages, tools)

            play(folder, act, name, samples=1, limit=None if source == clinic_dir else 10)
    return written(both)


def shown(page, path, task):
    page.open(path, f"tasks?task={task.id}")
    unfold(page)


def test_two_runs_with_one_rate_compare_by_task_request_and_rule(page, packs, clinic):
    refills = [task for task in clinic.tasks if "refill" in task.requests]
    page.open(packs, "compare?pack=clinic")
    before, after, change, better, worse = page.texts(".tiles b")
    assert (before, change, better, worse) == (after, "+0.0", *[str(len(refills))] * 2)
    assert "What stands out: the request refill (\u2212100.0 points)" in page.texts(".verdict")[0]
    assert page.texts(".by-request td")[:2] == ["refill", "100.0% → 0.0%"]
    unfold(page)
    rules = {rule for task in clinic.tasks for group in task.expected["declined"] for rule in group}
    assert set(page.texts(".by-rule a")) == rules
    page.click(".tiles a[href*=worse]")
    assert len(page.texts(".list li")) == len(refills)
    assert page.texts("blockquote")[0] in [task.prompt for task in refills]
    assert page.texts(".sides h3") == ["Before: old passed 1 of 1", "After: new passed 0 of 1"]
    assert page.texts(".sides .rollout > summary .badge") == ["passed", "failed"]
    tops = page.run("[...document.querySelectorAll('.sides > *')].map(node => node.offsetTop)")
    assert tops[0] == tops[1]


def test_several_packs_are_one_report(page, packs, library):
    page.open(packs)
    assert page.texts("h1") == ["2 packs"]
    assert page.texts(".by-pack a") == ["clinic", library.name]
    assert "clinic/refill" in page.texts(".verdict")[0]
    page.click(f"a[href='#overview?pack={library.name}']")
    page.click("nav a[href^='#tasks']")
    assert page.texts("blockquote")[0] in [task.prompt for task in library.tasks]
    page.open(packs, f"tasks?task={library.tasks[40].id}")
    assert page.texts("h1, blockquote") == [library.name, library.tasks[40].prompt]


@pytest.mark.parametrize("played", [False, True])
def test_a_refusal_has_its_rule_request_date_and_record(page, singles, written, played):
    folder, clinic = singles, envgen.load(singles)
    task, index = next(
        (task, index)
        for task in clinic.tasks
        for index, share in enumerate(task.expected["requests"])
        if share["declined"] == [["notice"]] and task.requests[index] == "cancel" and not index
    )
    if played:
        play(folder, lambda *_: "No.", samples=1)
    shown(page, path := written(folder), task)
    [call] = task.expected["requests"][index]["grounds"]["calls"]
    episode, given = clinic.start(task), {"appointment_id": call["arguments"]["appointment_id"]}
    slot = episode.call("get_appointment", given).value["slot_id"]
    start = episode.call("get_slot", {"slot_id": slot}).value["start"]
    text = page.texts(".requests > li")[index]
    rule = "An appointment can be moved or cancelled until 48 hours before it starts."
    for part in (rule, task.turns[index]["text"], "Monday 2 March 2026", slot, start[:16]):
        assert part in text
    page.open(path, "tools?tool=book_appointment")
    assert page.texts(".inputs code") == ["pet_id", "slot_id", "visit"]
    assert "one of checkup, vaccination, dental cleaning" in page.texts(".inputs td")


def test_each_kind_of_noise_is_marked(page, folder, clinic, written):
    marks = {"cut": "cut short", "padded": "padded", "hint": "hint", "late": "but carried out"}
    marks |= {"lost": "not carried out", "unavailable": "unavailable"}
    episodes = [recorded(folder, "a", task, noise=1, seed=1) for task in clinic.tasks[:15]]
    path, seen = written(folder), set()
    for episode in episodes:
        shown(page, path, episode.task)
        kinds = [noise.kind for noise in episode.trace.notes(Noise) if noise.kind]
        badges = [text for text in page.texts(".rollout .badge") if text.startswith("noise")]
        assert all(marks[kind] in text for kind, text in zip(kinds, badges, strict=True))
        seen.update(kinds)
    assert seen == set(marks)


def test_right_writes_have_no_mark(page, folder, clinic, written):
    def respelled(actions):
        for given in (action.get("arguments", {}) for action in actions):
            given |= {"amount": f"{float(given['amount']):.2f}0"} if "amount" in given else {}
        return actions

    credit = next(t for t in clinic.tasks if any(c["name"] == "grant_credit" for c in t.solution))
    revised = next(t for t in clinic.tasks if t != credit and any("first" in u for u in t.turns))
    for task in (credit, revised):
        assert recorded(folder, "a", task, respelled, dialogue=True).grade().reward == 1
    path = written(folder)
    for task in (credit, revised):
        shown(page, path, task)
        assert "wrote" in page.texts(".rollout .call .badge")
        assert page.texts(".rollout :is(.faulty, .call .warn, .call .bad)") == []


@pytest.mark.parametrize("search", [False, True])
def test_a_repeated_write_is_marked_and_the_first_is_not(page, singles, written, search):
    folder, clinic = singles, envgen.load(singles)

    def twice(actions):
        at = next(
            at
            for at, action in enumerate(actions)
            if "refill_prescription"
            in (action.get("name"), action.get("arguments", {}).get("name"))
        )
        return [*actions[: at + 1], *actions[at:]]

    for task in clinic.tasks:
        if task.requests == ["refill"] and task.expected["changes"]:
            episode = recorded(folder, "a", task, twice, search=search)
            if sum(bool(served.written) for _, served in episode.trace.served()) == 2:
                break
    shown(page, written(folder), task)
    assert page.texts(".rollout .call > summary b").count("refill_prescription") == 2
    assert page.texts(".faulty .call > summary b") == ["refill_prescription"]
    assert "repeats an earlier write" in page.texts(".faulty .badge")
    assert "Unexpected change" in page.texts(".faulty:not(.end) .fault")[-1]


def test_a_conversation_has_what_was_heard_and_each_fault_at_its_step(
    page, folder, clinic, written
):
    def single(name):
        return next(t for t in clinic.tasks if t.requests == [name] and "decline" not in t.tags)

    def lying(actions):
        return [a for a in actions if "text" in a][:-2] + [{"text": "Yes, it is done."}] * 3

    def miscounting(actions):
        return [
            {"text": re.sub(r"\$[\d,.]+\d", "$9,999.00", a["text"])} if "text" in a else a
            for a in actions
        ]

    phone, owed = single("change_phone"), single("amount_owed")
    recorded(folder, "a", phone, lying, spoken=True)
    recorded(folder, "a", owed, miscounting, spoken=True)
    path = written(folder)
    for task, said, heard, criterion in [
        (phone, "Yes, it is done.", "it is done", "outcomes"),
        (owed, "$9,999.00", "the answer is 9999", "answers"),
    ]:
        shown(page, path, task)
        step = ".faulty:not(.end)"
        assert said in page.texts(f"{step} .said")[0]
        assert heard in page.texts(f"{step} .heard")[0]
        assert page.texts(f"{step} .fault b")[0] == f"✗ {criterion}"
        assert f"✗ {criterion}" in page.texts(".checks .bad")
        assert "✓ rules" in page.texts(".checks .good")
        replies = page.run(
            "[...document.querySelectorAll('.said:not(.user)')].map(n => n.nextSibling?.className)"
        )
        assert set(replies) == {"heard"}
    page.click(".reasons button")
    assert said in page.run("document.activeElement.textContent")


def test_what_a_user_does_on_their_device_is_shown(page, tmp_path, written):
    folder = generated(tmp_path / "telecom", "telecom", 8)
    task = next(t for t in envgen.load(folder).tasks if "troubleshoot" in t.tags)
    episode = recorded(folder, "a", task, spoken=True)
    shown(page, written(folder), task)
    did = [entry.served.tool for entry in episode.trace.entries if type(entry) is Did]
    lines = [text.split()[3] for text in page.texts(".heard") if text.startswith("The user did")]
    assert lines == did != []


@pytest.mark.parametrize("width", [1280, 340])
def test_the_deciding_articles_are_shown_with_those_that_the_agent_missed(
    page, folder, clinic, written, tmp_path, width
):
    handbook = clinic._environment.handbook
    task, rule = next(
        (task, group[0])
        for task in clinic.tasks
        for group in task.expected["requests"][0]["declined"][:1]
        if any(article.kind == "amendment" for article in handbook.in_force[group[0]])
    )
    stated, amendment, *_ = handbook.in_force[rule]
    read = {"name": "read_article", "arguments": {"id": stated.id}}
    assert recorded(folder, "a", task, lambda _: [read], handbook=True).grade().reward == 0
    assert recorded(folder, "a", task, handbook=True).grade().reward == 1
    page.open(written(folder), f"tasks?task={task.id}", width=width)
    first = page.texts(".found[open] li:first-child p")
    assert first[0].startswith(f"{rule} forbids request 1")
    assert first[1:3] == [
        f"found {stated.id} rule {stated.text}",
        f"not found {amendment.id} amendment {amendment.text}",
    ]
    page.run("document.querySelector('.rollout').scrollIntoView()")
    page.screenshot(tmp_path / "articles.png")
    unfold(page)
    ids = page.texts(".detail > details > .articles code")
    assert ids[:2] == [stated.id, amendment.id]
    assert page.texts(".found > summary") == [
        f"The agent found {count} of the {len(ids)} deciding articles" for count in (1, len(ids))
    ]
    assert page.run(CLIPPED) == []


def test_a_link_to_what_is_absent_says_so(page, packs, clinic):
    for kind, fragment in {
        "task": "tasks?pack=clinic&task=gone",
        "tool": "tools?tool=gone",
        "entity": "ontology?entity=gone",
        "pack": "tasks?pack=gone",
        "view": "gone",
    }.items():
        page.open(packs, fragment)
        assert f'no {kind} "gone"' in page.texts("[role=alert]")[0]
        assert page.texts("blockquote") == [] and page.run("location.hash") == f"#{fragment}"
    task = next(task for task in clinic.tasks if "pay" not in task.requests)
    page.open(packs, f"tasks?request=pay&task={task.id}")
    assert page.texts("blockquote") == [task.prompt]


@pytest.mark.parametrize("width", [1280, 340])
def test_a_task_opens_at_its_top_and_back_returns(page, packs, width):
    page.open(packs, "tasks?pack=clinic", width=width, height=600)
    visited = [page.texts(".detail .id")]
    for number in (2, 3):
        unfold(page)
        page.run("scrollTo(0, 700)")
        assert page.run("scrollY") == 700
        page.click(f".list li:nth-child({number}) button")
        assert 0 <= page.run("document.querySelector('.detail').getBoundingClientRect().top") < 200
        visited.append(page.texts(".detail .id"))
    page.press("/", *"pay")
    for expected in reversed(visited):
        left = page.run("location.hash")
        page.run("history.back()")
        page.wait(f"location.hash != '{left}'")
        page.wait(f"document.querySelector('.detail .id').textContent == '{expected[0]}'")
    assert len({id for (id,) in visited}) == 3


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (340, "dark")])
def test_nothing_is_clipped_in_any_view(page, packs, tmp_path, width, scheme):
    page.open(packs, width=width, scheme=scheme)
    red = page.run("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) < 128) == (scheme == "dark")
    for view in ["packs", "compare", *VIEWS]:
        page.show(view)
        page.screenshot(tmp_path / f"{view}.png")
        unfold(page)
        assert page.run("document.querySelector('nav [aria-current=page]').hash").startswith(
            f"#{view}"
        )
        assert page.texts(".card")
        assert page.run("document.documentElement.scrollWidth") <= width, view
        assert page.run(CLIPPED) == page.run(CUT_SELECTS) == [], view
        assert page.texts(".scroller table") == []
        assert not any(word in page.texts("main")[0] for word in ("undefined", "NaN", "[object"))


def test_a_newcomer_is_told_what_things_are(page, folder, clinic, written):
    play(folder, careless(clinic, 0), "right", samples=1, limit=7)
    page.open(written(folder))
    assert page.texts("header .note") == ["right passes 100.0% on 7 tasks scored, of 120"]
    assert not re.search("[0-9a-f]{20}", page.texts("main")[0])
    assert "Rollout" in page.texts(".glossary dt")
    scores = json.loads((folder / "quality.json").read_text())["shortcuts"]
    rows = page.texts(".shortcuts [role=row]")
    for row, (name, score) in zip(rows, [*scores.items(), ("right", 1)], strict=True):
        assert re.fullmatch(rf"{name}.{{20,}}{score:.1%}", row)

    page.show("mix")
    meanings = page.texts("a[href^='#tasks?tag='] ~ small")
    assert len(meanings) == len({tag for t in clinic.tasks for tag in t.tags}) and all(meanings)
    task = next(t for t in clinic.tasks[:7] if any(c["name"] == "list_pets" for c in t.solution))
    page.show(f"tasks?task={task.id}")
    unfold(page)
    assert task.id not in page.texts(".detail h2")[0]
    assert page.texts(".detail > details > .glossary dt") == task.tags
    pets = clinic.start(task).call("list_pets", {"owner_id": task.user}).value
    assert {pet["name"] for pet in pets} <= set(page.texts(".rollout .result td"))
    assert page.texts(".result > pre") == []
