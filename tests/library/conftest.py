import shutil
from pathlib import Path

import pytest
import yaml

from envgen import resources
from tests.kit import blueprint

ROOT = Path(__file__).parents[2]
WASH = '''
@tool
def wash(cup: Cup) -> Cup:
    """Wash a cup."""
    cup.washed = True
    return cup

@request
def wash_one(user: Person) -> None:
    cup = choose(user.cups)
    say(f"Wash {cup}.")
    wash(cup)
'''


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    """A library of three small domains in place of the real one. `jugs` is held out."""
    root, entries = tmp_path / "checkout", {}
    shutil.copytree(ROOT / "recipes", root / "recipes")
    for sector, name in ("kitchen", "cups"), ("kitchen", "jugs"), ("garden", "pots"):
        path = root / "blueprints" / "library" / sector / f"{name}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(blueprint(WASH).replace('name="cups"', f'name="{name}"'))
        entries[name] = {"sector": sector, "description": f"Washing {name}."}
        entries[name] |= {"customer_service": False, "model_written": True}
    entries["jugs"] |= {"held_out": True, "near": "JugBench"}
    (root / "blueprints" / "catalogue.yaml").write_text(yaml.safe_dump(entries))
    monkeypatch.setattr(resources, "__file__", str(root / "envgen" / "resources.py"))
    return root / "blueprints" / "library"
