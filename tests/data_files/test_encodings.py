import codecs

import pytest

from envgen.errors import EnvgenError
from envgen.files import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "a", "é", "€", "£5", "½ °C", "“Zoë”", "a\x1bb", "+/v8-", "# coding: cp1251\né"]
)
def test_a_text_too_short_for_statistics_is_read_as_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file", 100) == text


@pytest.mark.parametrize(
    "data",
    [
        b"a\0b",
        b"\x81",
        "a\n".encode("utf-32"),
        codecs.BOM_UTF16_LE + b"a\0b",
        b"a" * 10**7 + b"\x81",
    ],
    ids=["nul", "no character", "utf-32", "cut utf-16", "at the end of a large file"],
)
def test_other_bytes_are_refused(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(EnvgenError, match="not a text file"):
        read_text(tmp_path / "file", 10**8)
