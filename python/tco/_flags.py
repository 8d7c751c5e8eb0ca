"""Keyword arguments as the words of a command line."""
import datetime
import json
from collections.abc import Mapping
from typing import Any

from ._frames import plain

# A list gives each of these once for each item. To any other flag it gives the items with commas between.
REPEATED = ("offer", "points", "pricing", "rate", "set", "var", "vary")


def word(value: Any) -> str:
    if isinstance(value, (list, tuple, range)):
        return ",".join(map(word, value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    text = "" if value is None else plain(value)
    if text is None:
        raise ValueError(f"an argument is {value!r}; give a value, or None to leave it out")
    return text if isinstance(text, str) else json.dumps(text)


def flag_words(name: str, value: Any) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    if isinstance(value, Mapping):
        return [f"{flag}={key}={word(member)}" for key, member in value.items()]
    values = value if name in REPEATED and isinstance(value, (list, tuple)) else [value]
    return [f"{flag}={word(each)}" for each in values]
