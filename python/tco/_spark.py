"""Runs the queries of `tco sql` on a Spark session, with only the calls that Spark Connect has too."""
import datetime
import importlib
import os
import re
import weakref
from typing import Any, Protocol, TypeGuard

from ._errors import warn
from ._flags import flag_words
from ._frames import write_csv
from ._reply import answer

# Of the queries that `tco sql` prints, these have a row for each run, statement or minute.
_LARGE = ("usage", "job_run_timeline", "job_task_run_timeline", "query_history", "node_timeline")
_NEEDED = ("usage", "reduced", "list_prices")


class Session(Protocol):
    @property
    def catalog(self) -> Any: ...

    def sql(self, query: str, /) -> Any: ...


def is_session(value: object) -> TypeGuard[Session]:
    return hasattr(type(value), "createDataFrame")


class Export:
    """A temporary folder of tables, which is deleted with this object. A command takes it as it takes a path."""

    def __init__(self) -> None:
        # Here, as they are slow to import and few calls need them.
        import shutil
        import tempfile
        self._folder = tempfile.mkdtemp(prefix="tco-")
        self.close = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def __fspath__(self) -> str:
        return self._folder

    def __repr__(self) -> str:
        return f"<tco.Export of {', '.join(sorted(os.listdir(self))) if self.close.alive else 'nothing'}>"


def _query_texts(names: tuple[str, ...], days: list[str]) -> dict[str, str]:
    text = answer({"arguments": ["sql", *days, "--", *names]})["text"]
    return {name: query for query, name in re.findall(r"(?ms)^(-- (\w+):.*?);$", text)}


def fetch(spark: Session, *queries: str, reduced: bool = True, since: str | datetime.date | None = None,
          until: str | datetime.date | None = None, catalog: str = "system") -> Export:
    """Run the queries of `tco sql` on Spark, and keep their results for any number of commands.

    Without `queries`, it takes the usage summed by day, the prices and the names; with `reduced=False`, every
    table. `catalog` is where the system tables are, or views of them.
    """
    refusal = importlib.import_module("pyspark.errors").AnalysisException
    texts = _query_texts(queries, flag_words("since", since) + flag_words("until", until))
    if not queries:
        texts = {name: text for name, text in texts.items() if name not in (_LARGE if reduced else ("reduced",))}
    export = Export()
    for name, text in texts.items():
        path = os.path.join(export, name + ".csv")
        is_needed = name in queries or name in _NEEDED
        is_kept = False
        try:
            # Most accounts have no table of a contract's prices, and reports say which prices they use.
            if is_needed or name != "account_prices" or spark.catalog.tableExists(f"{catalog}.billing.{name}"):
                rows = spark.sql(re.sub(r"(?<=\s)system(?=\.\w+\.)", lambda _: catalog, text))
                is_kept = write_csv(rows, path) or is_needed
        except refusal as error:
            if is_needed:
                raise
            warn(f"The query {name} is left out, as Spark refused it: {str(error).strip().splitlines()[0]}")
        if not is_kept and os.path.exists(path):
            os.remove(path)
    return export
