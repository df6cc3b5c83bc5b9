import json
import re
import subprocess
import sys
import zipfile
import zlib
from collections import Counter

import pytest

import envgen
from docs.write_gallery import PAGE, index
from envgen.blueprint.parse import parse
from envgen.domains import domains
from envgen.resources import bundled, shipped
from tests.conftest import DATA, generated


def test_the_catalogue_has_every_shipped_blueprint_once():
    files = [p for p in bundled("blueprints").rglob("*.py") if p.parent.name != "bridges"]
    assert sorted(domain.path for domain in domains()) == sorted(files)
    assert {domain.name: domain.path for domain in domains()} == shipped()


def test_each_entry_is_well_formed():
    names = {domain.name for domain in domains()}
    for domain in domains():
        assert re.fullmatch(r"[a-z][a-z0-9_]*", domain.sector) and domain.sector not in names
        assert domain.name not in sys.stdlib_module_names  # bridges import a domain by its name
        assert domain.description.strip() and "\n" not in domain.description
        assert {
            type(domain.customer_service),
            type(domain.model_written),
            type(domain.held_out),
        } == {bool}


def test_a_sample_of_the_domains_reads_under_their_own_names():
    for domain in sorted(domains(), key=lambda d: zlib.crc32(d.name.encode()))[:3]:
        assert parse(domain.path.read_text("utf-8"), domain.path.name).service.name == domain.name


def test_the_gallery_has_every_domain_with_its_marks():
    page = PAGE.read_text("utf-8")
    assert index(domains()) in page, "Run: .venv/bin/python docs/write_gallery.py"
    for domain in domains():
        assert f"### `{domain.name}`\n\n{domain.description}" in page
    assert page.count("```text\nUser:") == len(domains())


def test_list_gives_domains_by_sector_with_their_marks(cli, shelf):
    assert cli("list", "kitchen").output.splitlines() == [
        "kitchen",
        "  cups  Washing cups. [model-written]",
        "  jugs  Washing jugs. [model-written, held out, near JugBench]",
    ]
    listed = [
        (d["sector"], d["name"], d["held_out"]) for d in json.loads(cli("list", "--json").output)
    ]
    assert listed == [
        ("garden", "pots", False),
        ("kitchen", "cups", False),
        ("kitchen", "jugs", True),
    ]
    wrong = cli("list", "kichen")
    assert wrong.exit_code == 2 and 'Did you mean "kitchen"?' in wrong.output


def test_list_reads_no_blueprint():
    code = (
        "import sys; from envgen.cli import main; main(['list'], standalone_mode=False); "
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "clinic" in loaded and not {"envgen.blueprint", "pydantic"} & loaded


@pytest.mark.slow
def test_a_domain_goes_by_its_name_wherever_a_built_in_does(cli, shelf, tmp_path):
    assert cli("check", "pots").exit_code == 0
    manifest = json.loads((generated(tmp_path / "one", "pots", 3) / "pack.json").read_bytes())
    assert manifest["model_written"] == ["blueprint"]
    fused = cli("generate", "cups", "jugs", "--tasks", 3, "-o", tmp_path / "two")
    assert fused.exit_code == 0 and "jugs is one of the library's held-out" in fused.output


def test_the_manuals_figures_for_designing_the_library_are_those_of_the_recordings():
    archive = zipfile.Path(DATA / "designs" / "library.zip")
    ledgers = {d.name: json.loads((d / "ledger.json").read_bytes()) for d in archive.iterdir()}
    assert ledgers.keys() == {domain.name for domain in domains() if domain.model_written}
    each, page = ledgers.values(), PAGE.with_name("figures.md").read_text("utf-8")
    sound = sum(all(kind != "error" for kind, *_ in one["first_findings"]) for one in each)
    repairs = Counter(one["repairs"] for one in each)
    assert f"| first drafts with no error | {sound} of {len(each)} |" in page
    assert f"none for {repairs[0]}, one for {repairs[1]}, two for {repairs[2]}" in page
    for key in "tokens_in", "tokens_out":
        assert f"{round(sum(one[key] for one in each) / len(each), -3):,.0f}" in page


def test_a_model_written_domain_gives_verified_problems(cli, tmp_path):
    pack = generated(tmp_path / "pack", "rail_tickets", 30)
    tags = {tag for task in envgen.load(pack).tasks for tag in task.tags}
    assert {"choice", "investigation", "plan", "duty"} <= tags
    assert cli("verify", pack).exit_code == 0
