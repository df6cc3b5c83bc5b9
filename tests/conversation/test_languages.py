import asyncio
import re
from types import SimpleNamespace

import pytest

import envgen
from envgen.blueprint.parse import examine
from envgen.check.check import check_blueprint
from envgen.engine.program import Program
from envgen.engine.seeding import seed_world
from envgen.engine.state import State
from envgen.episode.options import Options
from envgen.episode.user.listening.hearing import hear
from envgen.episode.user.script import cue
from envgen.export.transcripts import from_solution
from envgen.fusion.sources import read_sources
from envgen.grading.reading.values import Reader
from envgen.host.conversation import instructions
from envgen.languages.catalogue import english, flaws, shipped, template
from envgen.languages.language import Language
from envgen.rollout.hints import hint
from envgen.rollout.simulator import Simulator
from envgen.runtime.shapes import Type
from envgen.tasks.audit.reference_agent import follow
from envgen.templates import read_yaml
from tests.conftest import DATA, generated
from validators.contents import Contents
from validators.conversations import check_spoken
from validators.handbook import Handbook

SOURCE = (DATA / "japanese.py").read_text("utf-8")
JAPANESE = Language("ja")


def speaking(options, currency="円"):
    return SOURCE.replace('language="ja"', options).replace('"円"', repr(currency))


def state_of(source):
    return State(seed_world(Program(examine(source, "service.py")), 0, 1))


@pytest.fixture(scope="module")
def parcels(tmp_path_factory):
    return envgen.load(generated(tmp_path_factory.mktemp("packs") / "ja", DATA / "japanese.py", 20))


def test_each_shipped_catalogue_is_complete():
    assert [flaws(read_yaml(path), patterns=True) for path in shipped().values()] == [[]]
    assert english("common")["cues"].keys() == english("listening")["cues"].keys()


@pytest.mark.parametrize("way", ["single", "dialogue", "spoken"])
def test_no_english_is_said_but_the_names_of_tools_and_rules(parcels, way):
    options = {} if way == "single" else {way: True}
    said = []
    for task in parcels.tasks:
        episode = parcels.start(task, noise=0.9, search=True, **options)
        said += [instructions(episode), episode.messages[1]["content"]]
        said += filter(None, [episode.reply("さて。") for _ in range(12)])
        said.append(hint(task, 2, JAPANESE))
        transcript = from_solution(parcels, task, Options(**options)).messages
        said += [message["content"] for message in transcript if message["role"] != "tool"]
    text = re.sub(r"`\w+`|[a-z]+(_[a-z]+)+|reschedule|limit", "_", "\n".join(said))
    assert re.findall("[A-Za-z]+", text) == []
    assert re.search(r"\d,\d00円", text) and re.search(r"3月\d+日\(.\)", text)
    assert "。 " not in text


def test_the_outside_validator_holds_its_conversations(parcels):
    for task in parcels.tasks:
        assert list(check_spoken(parcels, vars_of(task))) == []


def test_the_handbook_is_in_japanese_and_comes_to_the_rules(parcels):
    handbook = Handbook(Contents(parcels.path), parcels)
    assert list(handbook.check()) == []
    episode = parcels.start(task := parcels.tasks[0], handbook=True, spoken=True)
    follow(episode, task)
    assert episode.grade().reward == 1
    for rule, text in parcels._environment.program.rules.items():
        best = episode.call("search_handbook", {"query": text[:12]}).value["articles"][0]
        assert best["rule"] == rule and best["for"].startswith("事業所")


def vars_of(task):
    return {key: getattr(task, key) for key in ("id", "expected", "turns", "solution")}


@pytest.mark.parametrize(
    ("text", "heard"),
    [
        ("恐れ入りますが、お名前を伺ってもよろしいでしょうか。", "asks identity"),
        ("配達日時を変更いたしました。ほかにご用件はございますか？", "done"),
        ("かしこまりました。確認いたしました。", ""),
        ("申し訳ございません。上限は5,000円までのため、入金できません。", "refuses"),
        ("そのお名前では確認できませんでした。", ""),
        ("お名前が分からないと、お手続きできません。", ""),
        ("手数料は500円です。進めてよろしいですか？", "confirms"),
        ("代わりに5,000円を入金しましょうか？", "offers"),
    ],
)
def test_the_listener_hears_japanese(text, heard):
    reading = hear(JAPANESE, text)
    kinds = ("asks", "identity", "done", "refuses", "confirms", "offers")
    assert [kind for kind in kinds if getattr(reading, kind)] == heard.split()


READINGS = {
    ('language="ja"', "円"): [
        ("Money", "残高は1万2000円です。", "12000"),
        ("Money", "２,５００円", "2500"),
        ("Money", "二千五百円", "2500"),
        ("Money", "1.5万円", "15000"),
        ("Money", "マイナス500円", "-500"),
        ("Money", "約2,500円", None),
        ("Money", "2,500円ではありません", None),
        ("Money", "2,500円以上", None),
        ("int", "ご予約は3件です", 3),
        ("date", "2026年3月5日（木）", "2026-03-05"),
        ("date", "明日です", "2026-03-03"),
        ("date", "3月5日", None),
        ("datetime", "2026年3月5日の午後3時半", "2026-03-05T15:30:00"),
        ("datetime", "2026年3月5日9時05分", "2026-03-05T09:05:00"),
    ],
    ('language="de", phrases={}', "€"): [
        ("Money", "1.742 €", "1742"),
        ("Money", "1.742,50 €", "1742.5"),
        ("date", "am 5. März 2026", "2026-03-05"),
        ("date", "05.03.2026", "2026-03-05"),
    ],
    ('language="es", phrases={}', "€"): [
        ("date", "el 5 de enero de 2026", "2026-01-05"),
        ("int", "once", None),
    ],
}


@pytest.mark.parametrize("service", READINGS)
def test_values_are_read_as_the_language_writes_them(service):
    reader = Reader(state_of(speaking(*service)), None)

    def read(kind, text):
        try:
            return reader.read(Type(kind), text)
        except ValueError:
            return None

    cases = READINGS[service]
    assert [(kind, text, read(kind, text)) for kind, text, _ in cases] == cases


def test_an_id_is_found_among_unspaced_words(parcels):
    task = parcels.tasks[0]
    episode = parcels.start(task, spoken=True)
    episode.reply("たとえばP-0000のような番号です。")
    assert not any("made up" in reason for reason in episode.grade().reasons)
    episode.reply("お荷物はP-0000です。")
    assert any("made up" in reason for reason in episode.grade().reasons)


def test_the_model_user_may_reword_a_request_but_not_change_it(parcels):
    task = next(t for t in parcels.tasks if "本の荷物" in t.prompt)
    at = next(at for at, turn in enumerate(task.turns) if "本の荷物" in turn["text"])
    text = task.turns[at]["text"]
    said = SimpleNamespace(
        text=text, request=at, owing=False, memory=SimpleNamespace(kind="request")
    )

    def sent(message):
        async def chat(role, messages, schema=None, **_):
            reply = (
                '{"reason": "", "drifted": false}' if schema else f"<message>{message}</message>"
            )
            return SimpleNamespace(text=reply, outcome="text", prompt_tokens=0, completion_tokens=0)

        user = Simulator(SimpleNamespace(chat=chat), 0, language=JAPANESE)
        return asyncio.run(user.voice(None, cue(task, said))) == message

    assert sent(f"お手数ですが{text}")
    assert not sent(text.replace("本の荷物", "靴の荷物"))
    assert not sent(text.replace("本の荷物", "絵本の荷物"))


def test_faker_gives_the_languages_names():
    source = SOURCE.replace("family + given", "fake.unique.name()").replace(
        "field,", "fake, field,"
    )
    state = state_of(source)
    names = [row.base[0] for row in state.select(state.world.program.user)]
    assert names and not any(re.search("[ -~]", name) for name in names)


def test_a_blueprints_own_phrases_travel_with_its_pack(tmp_path):
    phrases = template() | {"user": template()["user"] | {"goodbye": "Tschüss."}}
    path = tmp_path / "german.py"
    path.write_text(speaking(f'language="de", phrases={phrases!r}', "€"), "utf-8")
    pack = envgen.load(generated(tmp_path / "pack", path, 8))
    episode = pack.start(pack.tasks[0], dialogue=True)
    assert "Montag, 2. März 2026" in episode.messages[0]["content"]
    assert "Tschüss." in [episode.reply("So.") for _ in range(40)]
    assert any(re.search(r"\d\.\d00 €", task.prompt) for task in pack.tasks)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ('language="Klingon"', "takes a language's code"),
        ('language="de"', "give phrases=PHRASES"),
        ('language="de", phrases=3', "must be a dict"),
        ('language="de", phrases={"user": {"found": "{phrase.__class__}"}}', "may have {phrase}"),
        ('language="de", phrases={"user": {"found": "{phrase:>99999}"}}', "may have {phrase}"),
        ('language="de", phrases={"user": {"found": "Da."}}', "must have {phrase}"),
        ('language="de", phrases={"user": {"links": []}}', "user.links must be a list"),
        ('language="de", phrases={"user": {"fond": "Da."}}', "user.fond is not a phrase"),
        ('language="de", phrases={"common": {"cues": {"done": "(a+)+$"}}}', "literal phrases"),
    ],
)
def test_bad_phrases_are_named(options, message):
    assert any(message in p.message for p in examine(speaking(options), "service.py").problems)


def test_a_missing_phrase_is_a_warning_that_gives_its_english():
    user = {key: text for key, text in template()["user"].items() if key != "found"}
    options = f'language="de", phrases={template() | {"user": user}!r}'
    checked = check_blueprint(speaking(options), "service.py")
    assert not checked.errors
    wanted = "phrases: user.found is missing. In English it is 'Found it: {phrase}.'."
    assert wanted in [problem.message for problem in checked.problems]


def test_fused_services_keep_their_language(tmp_path):
    other = tmp_path / "other.py"
    other.write_text(SOURCE.replace('"mise"', '"other"'), "utf-8")
    whole = read_sources([str(DATA / "japanese.py"), str(other)]).merged()
    blueprint = examine(whole.source, whole.filename)
    assert (blueprint.problems, blueprint.service.language.code) == ([], "ja")
    assert set(re.findall("[A-Za-z]+", blueprint.description)) == {"mise", "other"}
    assert "otherの件ですが、残高はいくらですか？" in whole.source


def test_services_are_fused_only_in_one_language(cli, tmp_path):
    other = tmp_path / "other.py"
    other.write_text(speaking('language="en"').replace('"mise"', '"other"'), "utf-8")
    assert (
        "one language" in cli("generate", DATA / "japanese.py", other, "-o", tmp_path / "p").output
    )
