"""DataFrames as CSV, with structs and maps as JSON. pandas and Spark are never imported for this.

A header shows the library which columns a table lacks, as JSON's rows do not. pandas' own to_csv() is slow, and
writes Rows, arrays and Decimals inside a struct as Python code.
"""
import datetime
import decimal
import json
import math
import os
import pickle
import sys
from collections.abc import Iterator, Mapping
from typing import Any, Protocol, TypeGuard

_BATCH_ROWS = 20_000
_EXACT_IN_A_DOUBLE = 2 ** 53
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_IN_UTC = "'timeZone', 'UTC'"


class PandasFrame(Protocol):
    @property
    def iloc(self) -> Any: ...


class SparkFrame(Protocol):
    def selectExpr(self, *expr: str) -> Any: ...


Frame = PandasFrame | SparkFrame


def is_pandas(value: object) -> TypeGuard[PandasFrame]:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def is_frame(value: object) -> TypeGuard[Frame]:
    return is_pandas(value) or hasattr(type(value), "selectExpr")


def plain(value: Any) -> Any:
    """In the types that JSON has, with None for each way of saying that a value is missing."""
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        # pandas makes floats of whole numbers beside a gap. One that this has rounded stays a float, for tco to refuse.
        is_whole = value.is_integer() and abs(value) < _EXACT_IN_A_DOUBLE
        return int(value) if is_whole else None if math.isnan(value) else float(value)
    if isinstance(value, (dict, Mapping)):
        return {str(key): member if type(member) is str else plain(member)
                for key, member in value.items() if member is not None}
    if isinstance(value, decimal.Decimal):
        return None if value.is_nan() else format(value, "f")
    if hasattr(value, "asDict"):  # a Row of Spark's
        return plain(value.asDict())
    if isinstance(value, (list, tuple)):
        is_map = all(type(item) is tuple and len(item) == 2 for item in value)  # as Arrow gives one
        return None if not value else plain(dict(value)) if is_map else [plain(item) for item in value]
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return f"{plain(value.total_seconds())}s"
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if type(value).__name__ == "datetime64":  # whose tolist() may give a count of nanoseconds
        return plain(value.astype("datetime64[us]").tolist())
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _cell(value: Any) -> str:
    value = plain(value)
    if type(value) in (int, float):
        return repr(value)
    return "" if value is None else _quoted(value if isinstance(value, str) else _encode(value))


def _distinct(column: Any) -> tuple[Any, list[Any]]:
    """Each row's place among the column's distinct values, or -1 for a gap; and those values."""
    try:
        places, values = column.factorize()
        return places, values.tolist()
    except (TypeError, NotImplementedError):  # structs and maps have no hash, but their bytes have
        values = column.tolist()
        keys = list(map(pickle.dumps, values))
        by_key = dict(zip(keys, values))
        place_of = dict(zip(by_key, range(len(by_key))))
        return list(map(place_of.__getitem__, keys)), list(by_key.values())


def _pandas_cells(column: Any, end: str) -> Any:
    """Most columns of a bill repeat a few values, so each is made text once."""
    places, values = _distinct(column)
    texts = [f"{_quoted(value) if type(value) is str else _cell(value)}{end}" for value in values]
    return sys.modules["numpy"].array([*texts, end], dtype=object)[places]


def _pandas_text(frame: Any) -> Iterator[str]:
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    yield _header(frame)
    for first in range(0, len(frame), _BATCH_ROWS):
        rows = frame.iloc[first:first + _BATCH_ROWS]
        cells = sys.modules["numpy"].empty(rows.shape, dtype=object)
        for at, (_, column) in enumerate(rows.items()):
            cells[:, at] = _pandas_cells(column, "," if at < rows.shape[1] - 1 else "\n")
        yield "".join(cells.ravel().tolist())


def _spark_text(frame: Any) -> Iterator[str]:
    """Spark makes the text, since its Python values have lost their time zone."""
    names, cells = [], []
    for at, (_, kind) in enumerate(frame.dtypes):
        names.append(f"c{at}")
        is_nested = kind.startswith(("struct", "map", "array", "variant"))
        cells.append(f"to_json(c{at}, map({_IN_UTC}))" if is_nested
                     else f"c{at}" if kind == "timestamp" else f"string(c{at})")
    line = f"to_csv(struct({', '.join(cells)}), map({_IN_UTC}, 'escape', '\"', 'quoteAll', 'true'))"
    yield _header(frame)
    for row in frame.toDF(*names).selectExpr(line).toLocalIterator():
        yield row[0] + "\n"


def _header(frame: Any) -> str:
    return ",".join(_quoted(str(name)) for name in frame.columns) + "\n"


def csv_text(frame: Frame) -> Iterator[str]:
    """The header, and then the rows in pieces."""
    return _pandas_text(frame) if is_pandas(frame) else _spark_text(frame)


def write_csv(frame: Frame, path: str) -> bool:
    """Whether there was a row."""
    with open(path, "x", encoding="utf-8", errors="surrogateescape", newline="") as file:
        pieces = csv_text(frame)
        file.write(next(pieces))
        header_end = file.tell()
        file.writelines(pieces)
        return file.tell() > header_end
