import pytest

from envgen.templates import Templates


@pytest.fixture
def prompts(tmp_path):
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts/note.txt").write_text('{{name}} owes $5 for {"item": "{{item}}"}')
    return Templates(str(tmp_path / "module.py"))


def test_a_value_that_looks_like_a_placeholder_stays_text(prompts):
    text = prompts.fill("note", name="{{item}} $$ \\1 $", item="{{name}}")
    assert text == '{{item}} $$ \\1 $ owes $5 for {"item": "{{name}}"}'


def test_a_missing_value_raises(prompts):
    with pytest.raises(KeyError, match="item"):
        prompts.fill("note", name="Ada")
