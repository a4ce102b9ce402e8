"""Reads the record of the release, and compares JSON with it."""

import json
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent / "fixtures"
TYPES = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}


def read(name):
    return json.loads((FIXTURES / name).read_text())


def keys_of(value, path=""):
    """The path and type of everything in a JSON value, as in `.parts[].volume:number`."""
    if isinstance(value, dict):
        return set().union(*(keys_of(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return {f"{path}:array"}.union(*(keys_of(item, f"{path}[]") for item in value))
    return {f"{path}:{TYPES[type(value)]}"}
