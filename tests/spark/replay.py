"""Runs one job on real clusters of three sizes, and holds each log's replay against the others.

Its tasks sleep, so that a few processors can stand in for many, and the time in which the executors
warm up on those few is cut from the log. So this tests the scheduling, and not how the speed of a
task changes with the size of its cluster.
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pyspark

SIZES = (1, 2, 4)
JOB = """
import sys, threading, time
from pyspark.sql import SparkSession
spark = (SparkSession.builder.master(f"local-cluster[{sys.argv[1]},2,600]").config(map={
    "spark.executor.memory": "600m", "spark.ui.enabled": "false", "spark.sql.adaptive.enabled": "false",
    "spark.eventLog.enabled": "true", "spark.eventLog.dir": sys.argv[2], "spark.eventLog.compress": "false",
    "spark.eventLog.rolling.enabled": "false", "spark.sql.shuffle.partitions": "4"}).getOrCreate())
def work(tasks, ms):
    spark.range(0, tasks, 1, tasks).selectExpr(
        f"java_method('java.lang.Thread', 'sleep', cast({ms} AS BIGINT)) AS slept").groupBy("slept").count().collect()
while spark._jsc.sc().getExecutorMemoryStatus().size() <= int(sys.argv[1]):
    time.sleep(0.2)
for _ in range(2):
    work(4 * int(sys.argv[1]), "1000")
spark.sparkContext.setJobDescription("warm")
work(30, "2000 + id * 7919 % 4000")
time.sleep(3)
beside = threading.Thread(target=work, args=(3, "12000"))
beside.start()
work(15, "if(id = 5, 16000, 3000)")
beside.join()
spark.stop()
"""


def run_on(workers, folder):
    folder.mkdir()
    subprocess.run([sys.executable, "-c", JOB, str(workers), folder], check=True, cwd=folder.parent,
                   env={**os.environ, "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_HOME": str(folder.parent),
                        "SPARK_SCALA_VERSION": "2.13"},
                   stderr=subprocess.DEVNULL)
    events = [json.loads(line) for line in next(folder.glob("app-*")).open()]
    warm = next(at for at, event in enumerate(events)
                if event.get("Properties", {}).get("spark.job.description") == "warm")
    opening = [event for event in events[:warm] if event["Event"].endswith(("ApplicationStart", "ExecutorAdded"))]
    for event in opening:
        event["Timestamp"] = events[warm]["Submission Time"]
        if "Executor Info" in event:  # each stands for a machine
            event["Executor Info"]["Host"] = event["Executor ID"]
    events = opening + events[warm:]
    return json.loads(subprocess.run([sys.argv[1], "waste", "-", "-f", "json"], check=True, text=True,
                                     input="\n".join(map(json.dumps, events)), stdout=subprocess.PIPE).stdout)


with tempfile.TemporaryDirectory() as name:
    for part in ("bin", "jars", "python"):  # a home of its own, as workers write into it
        (Path(name) / part).symlink_to(Path(pyspark.__file__).parent / part)
    reports = {workers: run_on(workers, Path(name) / str(workers)) for workers in SIZES}
errors = []
for ran, report in reports.items():
    for size in report["sizes"]:
        if size["workers"] in SIZES and size["workers"] != ran:
            real_ms = reports[size["workers"]]["apps"][0]["duration_ms"]
            errors.append(size["runtime_ms"] / real_ms - 1)
            print(f"replay from {ran} to {size['workers']} workers: {size['runtime_ms'] / 1e3:.1f} s, "
                  f"really {real_ms / 1e3:.1f} s ({errors[-1]:+.1%})")
assert len(errors) == 6 and max(map(abs, errors)) < 0.15
