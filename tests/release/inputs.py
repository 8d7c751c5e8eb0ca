"""Writes a file for each library that is loaded only when it is needed: DUCKDB_LIBRARY FOLDER."""
import ctypes
import shutil
import sys
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
ACCOUNT, FOLDER = TOP / "scenarios/account", Path(sys.argv[2])

(FOLDER / "parquet").mkdir(parents=True)
shutil.make_archive(FOLDER / "account", "tar", ACCOUNT)
for log in (TOP / "tests/eventlog/logs").glob("codec-*"):
    shutil.copy(log, FOLDER)
duckdb, database, connection = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p(), ctypes.c_void_p()
assert duckdb.duckdb_open(None, ctypes.byref(database)) == 0
assert duckdb.duckdb_connect(database, ctypes.byref(connection)) == 0
for table in ("usage", "list_prices"):
    copy = (f"COPY (FROM read_csv('{ACCOUNT}/{table}.csv', all_varchar=true, escape='\\')) "
            f"TO '{FOLDER}/parquet/{table}.parquet'")
    assert duckdb.duckdb_query(connection, copy.encode(), None) == 0, copy
