"""Builds a pack of the retail blueprint on tau2-bench's retail database.

Usage: python build.py DB_JSON PACK_DIR [options of `envgen generate`]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

BLUEPRINT = Path(__file__).with_name("retail.py")
RECIPE = Path(__file__).with_name("recipe.yaml")
TASKS = 2000
# The database leaves these fields out of an order until they are set.
_UNREQUESTED = dict.fromkeys(
    [
        "cancel_reason",
        "exchange_items",
        "exchange_new_items",
        "exchange_payment_method_id",
        "exchange_price_difference",
        "return_items",
        "return_payment_method_id",
    ]
)


def convert(db: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    """The rows of each entity. The database nests some of them inside others."""
    users, products = db["users"].values(), db["products"].values()
    return {
        "user": [
            {"id": u["user_id"], **u["name"], "email": u["email"], "address": u["address"]}
            for u in users
        ],
        "payment_method": [
            {"user_id": u["user_id"], "brand": "", "last_four": "", "balance": None, **method}
            for u in users
            for method in u["payment_methods"].values()
        ],
        "product": [{"id": p["product_id"], "name": p["name"]} for p in products],
        "item": [
            {"product_id": p["product_id"], **item}
            for p in products
            for item in p["variants"].values()
        ],
        "order": [_UNREQUESTED | order for order in db["orders"].values()],
    }


def main(arguments: list[str]) -> int:
    if len(arguments) < 2 or any(argument.startswith("-") for argument in arguments[:2]):
        asked = arguments in (["-h"], ["--help"])
        print(__doc__, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    source, pack, *options = arguments
    try:
        tables = convert(json.loads(Path(source).read_bytes()))
    except OSError as error:
        print(f"Cannot read {source}: {error.strerror}.", file=sys.stderr)
        return 1
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        print(f"{source} is not tau2-bench's retail db.json: {error!r}.", file=sys.stderr)
        return 1
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in tables.items():
            Path(folder, f"{name}.json").write_text(json.dumps(rows), "utf-8")
        generate = ["generate", str(BLUEPRINT), "--data", folder, "-o", pack, "--tasks", str(TASKS)]
        generate += ["--recipe", str(RECIPE)]
        return subprocess.call([sys.executable, "-m", "envgen", *generate, *options])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
