"""Rollouts on a real server, whose model is far too weak to pass."""

import json

from tests.integration.local_model import local_model  # noqa: F401
from tests.rollout.agents import copied, rows


def test_a_real_servers_rollouts_are_scored_stored_and_regraded(request, cli, clinic_dir, tmp_path):
    folder = copied(clinic_dir, tmp_path)
    flags = ["--model", "local", "--base-url", request.getfixturevalue("local_model"), "--json"]
    flags += ["--concurrency", 1, "--max-turns", 3, "--max-tokens", 120]
    for more, count in ((["--limit", 3], 3), (["--limit", 1, "--user", "scripted"], 1)):
        result = cli("rollout", folder, *flags, *more)
        assert result.exit_code == 0, result.output
        summary = json.loads(result.stdout)
        print(summary["stops"], summary["tokens"], summary["pass_rate"])
        assert summary["rollouts"] == summary["scored"] == count
        assert summary["tokens"]["prompt"] > 1000 * count and summary["tokens"]["completion"]
    for (messages,) in rows(folder, "SELECT messages FROM rollouts"):
        assert [m["role"] for m in json.loads(messages)[:3]] == ["system", "user", "assistant"]
    regraded = json.loads(cli("rollout", folder, "--regrade", "--json").stdout)
    assert (regraded["regraded"], regraded["changed"]) == (4, 0)
