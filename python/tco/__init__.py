"""What Spark work costs on Databricks and elsewhere: each command of the tco program, as a function.

    report = tco.scenario("etl.json", set={"discounts.dbu": "30%"})
    report["recommendation"]["moves"]

Keyword arguments are the command's options, which `print(tco.help("scenario"))` lists.
"""
from ._commands import (advise, breakeven, check, commit, diff, export, help, import_, init, plan, prices, risk,
                        scenario, schema, sensitivity, sql, sweep, track, usage, waste)
from ._errors import ArgumentError, Error, InputError, PartialInputError, TcoWarning
from ._library import version
from ._report import Report
from ._spark import Export, fetch

__version__ = version()
__all__ = ["ArgumentError", "Error", "Export", "InputError", "PartialInputError", "Report", "TcoWarning",
           "advise", "breakeven", "check", "commit", "diff", "export", "fetch", "help", "import_", "init", "plan",
           "prices", "risk", "scenario", "schema", "sensitivity", "sql", "sweep", "track", "usage", "waste"]
