"""Holds a command's JSON to its schema in schemas/. A schema allows more keys, for later releases; this does not."""
import functools
import json
import re
from pathlib import Path

import jsonschema

FOLDER = Path(__file__).resolve().parents[1] / "schemas"
SCHEMAS = {path.stem: json.loads(path.read_text()) for path in FOLDER.glob("*.json") if path.stem != "common"}
COMMON = json.loads((FOLDER / "common.json").read_text())["$defs"]


def parts(schema):
    """With those that it takes in, which all describe the same value."""
    shared = [COMMON[schema["$ref"].rpartition("/")[2]]] if "$ref" in schema else []
    return [schema, *(part for inner in shared + schema.get("allOf", []) + schema.get("anyOf", [])
                      for part in parts(inner))]


def unknown_keys(value, schemas, path=""):
    schemas = [part for schema in schemas for part in parts(schema)]
    for item in value if isinstance(value, list) else []:
        yield from unknown_keys(item, [schema["items"] for schema in schemas if "items" in schema], path + "[]")
    for key in value if isinstance(value, dict) else []:
        found = [each for schema in schemas for each in (
            schema.get("properties", {}).get(key), schema.get("additionalProperties"),
            *(inner for pattern, inner in schema.get("patternProperties", {}).items() if re.search(pattern, key)))
            if each]
        yield from unknown_keys(value[key], found, f"{path}.{key}") if found else [f"{path}.{key}"]


def shape(value):
    if isinstance(value, dict):
        return tuple((key, shape(member)) for key, member in value.items())
    return frozenset(map(shape, value)) if isinstance(value, list) else type(value)


def thinned(value):
    """With one item of each shape in a list, as the validator is slow."""
    if isinstance(value, dict):
        return {key: thinned(member) for key, member in value.items()}
    return list(map(thinned, {shape(item): item for item in value}.values())) if isinstance(value, list) else value


@functools.cache
def validator(name):
    jsonschema.Draft202012Validator.check_schema(SCHEMAS[name])
    resolver = jsonschema.RefResolver(FOLDER.as_uri() + "/", SCHEMAS[name])
    return jsonschema.Draft202012Validator(SCHEMAS[name], resolver=resolver)


def name_of(words):
    """Of the schema for a command line; it may not be one of SCHEMAS."""
    report = words[words.index("--report") + 1] if "--report" in words else "cost"
    return f"usage-{report}" if words[0] == "usage" else words[0]


def faults(name, output):
    output = thinned(output)
    return ([f"schemas/{name}.json lacks {path}" for path in sorted(set(unknown_keys(output, [SCHEMAS[name]])))]
            + [f"{error.json_path}: {error.message[:200]}" for error in validator(name).iter_errors(output)])
