"""What the user asked for."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from envgen.design.api import Api
from envgen.design.database import Database
from envgen.design.plan import Size
from envgen.design.prompt import PROMPTS
from envgen.errors import EnvgenError, UsageError
from envgen.files import read_text

MOST_BYTES = 200_000
_LOOKS_LIKE_A_FILE = re.compile(r"[.~]?/\S+|.*\S\.(md|txt|rst|html?|pdf|docx?|json|ya?ml)", re.I)


@dataclass(frozen=True)
class Brief:
    description: str
    size: Size
    api: Api | None = None
    database: Database | None = None
    library: bool = False  # it is held to the library's standard

    def api_text(self, *, for_code: bool = False) -> str:
        if not self.api:
            return ""
        text = PROMPTS.fill("api", tools=self.api.outline())
        if any(tool.result for tool in self.api.tools):
            text += PROMPTS.fill("api_results")
        return text + PROMPTS.fill("api_code") if for_code else text

    def tables_text(self, *, for_code: bool = False) -> str:
        if not self.database:
            return ""
        sight = "see only a sample of" if self.database.shown else "are not shown"
        text = PROMPTS.fill("tables_given", rows=self.database.outline(), sight=sight)
        return text + PROMPTS.fill("tables_code") if for_code else text

    def folder_name(self, *also: object) -> str:
        """Readable, and different for each brief."""
        if self.database:
            also += (self.database.classes.source(), self.database.outline())
        identity = ascii((self.description, self.size, self.api and self.api.tools, also))
        words = "-".join(re.findall("[a-z0-9]+", self.description.lower()))[:40].strip("-")
        return f"{words or 'design'}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"


def read_description(text_or_file: str) -> str:
    path = Path(text_or_file)
    if os.path.isfile(text_or_file):  # noqa: PTH113 (Path.is_file raises on a long sentence)
        if path.suffix.lower() in (".pdf", ".doc", ".docx"):
            raise UsageError(f"{path} is not plain text. Save it as text or Markdown.")
        text = read_text(path, MOST_BYTES)
    elif _LOOKS_LIKE_A_FILE.fullmatch(text_or_file) and len(text_or_file.split()) < 4:
        raise UsageError(f"There is no file {text_or_file}. Give a file's path, or a sentence.")
    else:
        text = text_or_file.encode(errors="replace").decode()
    if len(text) > MOST_BYTES:
        raise EnvgenError(f"The description is longer than {MOST_BYTES:,} characters.")
    if not text.strip():
        raise UsageError("The description is empty. Say what the service is, in a sentence.")
    return text.strip()
