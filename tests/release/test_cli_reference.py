from docs.write_cli import PAGE, reference


def test_the_cli_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), (
        "docs/cli.md is stale. Run: .venv/bin/python docs/write_cli.py"
    )
