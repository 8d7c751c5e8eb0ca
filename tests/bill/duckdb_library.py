"""Runs SQL in the library that tco reads Parquet with, so that tests can write it."""
import ctypes
from pathlib import Path


def run_duckdb(statements):
    library = next(Path(__file__).resolve().parents[2].glob("build/duckdb-*/libduckdb.so"))
    duckdb, database, connection = ctypes.CDLL(library), ctypes.c_void_p(), ctypes.c_void_p()
    assert duckdb.duckdb_open(None, ctypes.byref(database)) == 0
    assert duckdb.duckdb_connect(database, ctypes.byref(connection)) == 0
    assert duckdb.duckdb_query(connection, statements.encode(), None) == 0, statements
    duckdb.duckdb_disconnect(ctypes.byref(connection))
    duckdb.duckdb_close(ctypes.byref(database))
