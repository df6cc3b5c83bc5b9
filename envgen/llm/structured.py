"""JSON replies: the schema that is sent, and the local validation that alone is trusted."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from referencing import Registry, Resource

Shape = TypeVar("Shape", bound=BaseModel)


def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    """A schema that strict servers accept: no $ref, objects closed, every property required."""
    root = shape.model_json_schema()
    resolver = Registry[Any]().resolver_with_root(Resource.opaque(root))

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return plain(resolver.lookup(node["$ref"]).contents)
        out: dict[str, Any] = {k: node[k] for k in ("type", "enum", "description") if k in node}
        if "items" in node:
            out["items"] = plain(node["items"])
        if "anyOf" in node:
            out["anyOf"] = [plain(option) for option in node["anyOf"]]
        if "properties" in node:
            out["properties"] = {name: plain(p) for name, p in node["properties"].items()}
            out |= {"required": list(node["properties"]), "additionalProperties": False}
        return out

    return plain(root)


def read_json(text: str, shape: type[Shape]) -> Shape:
    """Finds the object among prose and fences. The ValueError says what a model should fix."""
    decoder = json.JSONDecoder(strict=False)
    faults: list[tuple[int, str]] = []  # how much each candidate spans, and what is wrong with it
    end = 0
    for opening in re.finditer(r'\{\s*["}]', text):
        start = opening.start()
        if start < end:
            continue
        try:
            value, end = decoder.raw_decode(text, start)
            return shape.model_validate(value)
        except ValidationError as error:
            found = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:20]]
            faults.append((end - start, "\n".join(found)))
        except json.JSONDecodeError as error:
            near = text[max(start, error.pos - 60) : error.pos + 20]
            faults.append((len(text), f"The JSON is broken: {error.msg}, near {near!r}."))
            end = error.pos
        except RecursionError:
            raise ValueError("The JSON is nested too deeply.") from None
    raise ValueError(max(faults, key=lambda f: f[0])[1] if faults else "There is no JSON object.")
