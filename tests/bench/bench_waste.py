"""Times `tco waste` beside DuckDB and Spark's History Server, and on compressed and many logs."""
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import event_logs
from timing import output, peak_mb, race

sys.path.append(str(Path(__file__).resolve().parents[1]))
from history import fetch, history_server

RIVALS = Path(os.environ["RIVALS"]).resolve()
TASKS = 85_000
# It names only the fields that it sums, and is timed warm, without Python's start. The default
# maximum_object_size gives buffers that do not fit a cache, and is several times slower.
WITH_DUCKDB = """
import duckdb, json, sys, time
link = duckdb.connect()
query = '''
    SELECT sum(m."Executor Run Time"), sum(m."JVM GC Time"), sum(m."Input Metrics"."Bytes Read")
    FROM (SELECT "Task Metrics" AS m FROM read_json('PATH', format = 'newline_delimited', records = true,
        auto_detect = false, maximum_object_size = 1048576, columns = {'Task Metrics':
        'STRUCT("Executor Run Time" BIGINT, "JVM GC Time" BIGINT, "Input Metrics" STRUCT("Bytes Read" BIGINT))'}))
    '''.replace('PATH', sys.argv[1])
link.execute(query).fetchone()
start, cpu_start = time.perf_counter(), time.process_time()
sums = link.execute(query).fetchone()
print(json.dumps({"seconds": [time.perf_counter() - start, time.process_time() - cpu_start], "sums": sums,
                  "version": duckdb.__version__}))
"""


def waste(tco, path):
    return [tco, "waste", str(path), "--instance", "m5.2xlarge"]


def wall_and_cpu(command):
    def cpu_so_far():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before = cpu_so_far()
    return [race(1, command)[0], cpu_so_far() - before]


def against_duckdb(tco, log):
    [app] = json.loads(output(waste(tco, log) + ["-f", "json"]).stdout)["apps"]
    ours, theirs = [], []
    for _ in range(7):
        answer = json.loads(output([RIVALS / "bin" / "python", "-c", WITH_DUCKDB, log]).stdout)
        assert answer["sums"] == [app["run_ms"], app["gc_ms"], app["input_bytes"]], answer
        theirs.append(answer["seconds"])
        ours.append(wall_and_cpu(waste(tco, log)))
    our_s, our_cpu_s = map(statistics.median, zip(*ours))
    their_s, their_cpu_s = map(statistics.median, zip(*theirs))
    print(f"{log.name}, {log.stat().st_size / 1e6:.0f} MB, {app['tasks']:,} tasks: {our_s * 1e3:.0f} ms, "
          f"{our_cpu_s * 1e3:.0f} ms of CPU, {peak_mb(waste(tco, log)):.0f} MB\n"
          f"  DuckDB {answer['version']}, summing three fields: {their_s * 1e3:.0f} ms ({their_s / our_s:.1f}x), "
          f"{their_cpu_s * 1e3:.0f} ms of CPU ({their_cpu_s / our_cpu_s:.1f}x)")
    return our_s


def against_history_server(log, our_s):
    with history_server(RIVALS, log.parent, 1) as address:
        start = time.perf_counter()
        executors = fetch(f"{address}/api/v1/applications/{log.name}/allexecutors")
        their_s = time.perf_counter() - start
    assert sum(executor["totalTasks"] for executor in executors) == TASKS
    print(f"  the History Server's replay, once: {their_s:.1f} s ({their_s / our_s:.0f}x)")


def alone(tco, title, path):
    print(f"{title}: {race(3, waste(tco, path))[0] * 1e3:.0f} ms, {peak_mb(waste(tco, path)):.0f} MB")


def main():
    tco = str(Path(sys.argv[1]).resolve() / "tco")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for each in ("one", "fleet"):
            (folder / each).mkdir()
        log = event_logs.write(folder / "one" / "app-1", TASKS, seed=1)
        against_history_server(log, against_duckdb(tco, log))
        for packer, suffix in (("zstd", "zst"), ("gzip", "gz")):
            with (folder / f"app-1.{suffix}").open("wb") as packed:
                subprocess.run([packer, "-1", "-c", log], stdout=packed, check=True)
            against_duckdb(tco, Path(packed.name))
        for seed in range(1000):
            event_logs.write(folder / "fleet" / f"app-{seed}", TASKS // 1000, seed)
        fleet_mb = sum(path.stat().st_size for path in (folder / "fleet").iterdir()) / 1e6
        alone(tco, f"1,000 logs, {fleet_mb:.0f} MB", folder / "fleet")
        event_logs.write(log, 10 * TASKS, seed=1)
        alone(tco, f"{10 * TASKS:,} tasks, {log.stat().st_size / 1e6:,.0f} MB", log)


if __name__ == "__main__":
    main()
