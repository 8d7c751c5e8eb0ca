"""A function for each command. `print(tco.help(NAME))` lists the options that it takes as keyword arguments."""
import os
from collections.abc import Iterable, Mapping
from typing import Any, Union

from ._frames import Frame
from ._report import Report
from ._request import run
from ._spark import Session

Path = Union[str, "os.PathLike[str]"]
# A mapping is what a JSON file would hold, or else DataFrames by the names of their tables.
Input = Union[Path, Mapping[str, Any], Frame, Session, Iterable["Input"]]


def scenario(source: Input, /, *more: Input, **flags: object) -> Report:
    """Say which workloads to move, and what each option would cost. `source` is a scenario, or evidence."""
    return run("scenario", {"scenario": [source, more]}, flags)


def breakeven(source: Input, one: str, other: str, /, *vary: object, **flags: object) -> Report:
    """Find where two options cost the same."""
    return run("breakeven", {"scenario": source}, flags, [one, other, *vary])


def sweep(source: Input, /, *vary: object, **flags: object) -> Report:
    """Show how the cost changes over a range of values."""
    return run("sweep", {"scenario": source}, flags, vary)


def sensitivity(source: Input, /, *vary: object, **flags: object) -> Report:
    """Find the inputs that matter most."""
    return run("sensitivity", {"scenario": source}, flags, vary)


def risk(source: Input, /, *more: Input, **flags: object) -> Report:
    """Give the odds of a saving, where inputs are uncertain."""
    return run("risk", {"scenario": [source, more]}, flags)


def plan(source: Input, /, *more: Input, **flags: object) -> Report:
    """Add up the years, with growth, migration and a commit."""
    return run("plan", {"scenario": [source, more]}, flags)


def commit(source: Input, /, *more: Input, **flags: object) -> Report:
    """Say which Databricks commit to sign, if any."""
    return run("commit", {"scenario": [source, more]}, flags)


def advise(source: Input, /, *more: Input, **flags: object) -> Report:
    """Say what to move, change or measure first."""
    return run("advise", {"scenario": [source, more]}, flags)


def export(source: Input, /, output: Path, **flags: object) -> Report:
    """Write an Excel workbook that recalculates."""
    return run("export", {"scenario": source}, {"output": output, **flags})


def diff(old: Input, new: Input, /, **flags: object) -> Report:
    """Explain the change in cost between two scenarios."""
    return run("diff", {"old": old, "new": new}, flags)


def check(source: Input, /, *more: Input, **flags: object) -> Report:
    """Check a scenario against a budget and other limits. The report's `passed` says how that went."""
    return run("check", {"scenario": [source, more]}, flags)


def usage(*evidence: Input, **flags: object) -> Report:
    """Show where the money on your Databricks and cloud bills went."""
    return run("usage", {"evidence": evidence}, flags)


def track(saved: Input, /, *evidence: Input, **flags: object) -> Report:
    """Check whether the moves that a saved scenario recommends were made, and what they saved."""
    return run("track", {"scenario": saved, "evidence": evidence}, flags)


def import_(*evidence: Input, **flags: object) -> Report:
    """Make a scenario of a bill, event logs or job definitions. All that it has to say comes as a TcoWarning."""
    return run("import", {"evidence": evidence}, {"notes": True, **flags})


def sql(*queries: str, **flags: object) -> Report:
    """Give the queries that export Databricks' system tables. `fetch()` runs them."""
    return run("sql", {}, flags, queries)


def waste(*logs: Input, **flags: object) -> Report:
    """Find the waste in Spark runs, and the right cluster size."""
    return run("waste", {"log": logs}, flags)


def prices(*words: Input, **flags: object) -> Report:
    """Search the price catalog. After the word "import", make an overlay of price feeds or of list_prices."""
    return run("prices", {"feed": words}, flags)


def init(file: Path | None = None, /, **flags: object) -> Report:
    """Give a starter scenario, or write it to `file`."""
    return run("init", {} if file is None else {"file": file}, flags)


def schema(**flags: object) -> Report:
    """Give the JSON Schema of a scenario."""
    return run("schema", {}, flags)


def help(*topic: str) -> Report:
    """Describe a command, or with "keys" list a scenario's keys."""
    return run("help", {}, {}, topic)
