"""An export's rows as `datasets` gives them, by its card and from the bare files."""

import sys
from pathlib import Path

from datasets import load_dataset
from script import report

folder, suffix = sys.argv[1:]
files = {path.stem: str(path) for path in Path(folder).glob(f"*.{suffix}")}
loaded = load_dataset(folder), load_dataset(suffix.removesuffix("l"), data_files=files)
report([{split: list(rows) for split, rows in splits.items()} for splits in loaded])
