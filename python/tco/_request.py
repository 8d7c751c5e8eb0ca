"""Makes a request of a function's arguments. What is in memory becomes a file."""
import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Set, ValuesView
from typing import Any

from ._errors import InputError
from ._flags import flag_words, word
from ._frames import csv_text, is_frame, plain, write_csv
from ._reply import OVERLAYS, answer
from ._report import Report
from ._spark import Export, fetch, is_session

_FILE_FLAGS = ("into", "output", "pricing", "rules")
_OF_A_SESSION = ("A Spark session gives the usage summed by day, for the last 90 days or from `since`. For runs and "
                 "the other tables, give tco.fetch(spark, reduced=False) in its place.")


class _Files:
    """Those of one call."""

    def __init__(self, flags: Mapping[str, Any]) -> None:
        self.days: dict[str, Any] = {name: flags.get(name) for name in ("since", "until")}
        self.inline: dict[str, str] = {}
        self.exports: list[Export] = []
        self.frame_count = 0
        self.has_session = False

    def add_text(self, label: str, text: str) -> str:
        name = f"<{label} {len(self.inline) + 1}>" if f"<{label}>" in self.inline else f"<{label}>"
        self.inline[name] = text
        return name

    def add_frame(self, frame: Any, name: str | None = None) -> str:
        self.frame_count += 1
        self.exports.append(Export())
        path = os.path.join(self.exports[-1], os.path.basename(name or f"DataFrame {self.frame_count}"))
        write_csv(frame, path)
        return path

    def json_value(self, value: Any) -> Any:
        """A DataFrame in a scenario stands where the name of a CSV of workloads may."""
        return self.add_text("workloads", "".join(csv_text(value))) if is_frame(value) else plain(value)

    def words(self, value: Any, label: str) -> list[str]:
        if is_session(value):
            self.has_session = True
            value = fetch(value, **self.days)
        if isinstance(value, Export):
            self.exports.append(value)
            return [os.path.join(value, name) for name in sorted(os.listdir(value))]
        if isinstance(value, (str, os.PathLike)):
            return [os.path.expanduser(value)]
        if is_frame(value):
            return [self.add_frame(value)]
        if isinstance(value, Mapping):
            if value and all(map(is_frame, value.values())) and "workloads" not in value:
                return [self.add_frame(frame, name) for name, frame in value.items()]
            content = value[OVERLAYS] if list(value) == [OVERLAYS] else dict(value)
            return [self.add_text(label, json.dumps(content, default=self.json_value, allow_nan=False))]
        if isinstance(value, (list, tuple, Set, ValuesView, Iterator)) and not isinstance(value, io.IOBase):
            return [each for item in value for each in self.words(item, label)]
        raise TypeError(f"tco takes a path, a mapping, a pandas or Spark DataFrame or a Spark session, "
                        f"and not {type(value).__module__}.{type(value).__name__}")


def run(command: str, inputs: Mapping[str, Any], flags: Mapping[str, Any], words: Iterable[Any] = ()) -> Report:
    """`inputs` are by the label that an error gives to a mapping among them."""
    files = _Files(flags)
    arguments = [command]
    for name, value in flags.items():
        if name in _FILE_FLAGS and value is not None:
            value = files.words(value, name)
        arguments += flag_words(name, value)
    arguments.append("--")
    for label, value in inputs.items():
        arguments += files.words(value, label)
    arguments += map(word, words)
    if any("\0" in each for each in arguments):  # at which the library's word would end
        raise ValueError("an argument has a NUL in it")
    request = {"arguments": arguments, "files": files.inline,
               "formats": [] if flags.get("format") else ["table", "html"],
               "next_steps": not files.inline and not files.exports}  # a command line cannot name what is in memory
    try:
        return answer(request, map(os.fspath, files.exports))
    except InputError as error:
        if files.has_session:
            error.args = (f"{error}\n{_OF_A_SESSION}",)
        raise
    finally:
        # A notebook keeps its last exception, and with that this frame.
        files.exports.clear()
