"""Runs one job on real clusters of three sizes, and holds each log's replay against the others.

Its tasks sleep, so that a few processors can stand in for many. So this tests the scheduling, and
not how the speed of a task changes with the size of its cluster.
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
work(40, "1500 + id * 7919 % 3000")
time.sleep(5)
beside = threading.Thread(target=work, args=(3, "9000"))
beside.start()
work(21, "if(id = 5, 12000, 2000)")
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
    for event in events:
        if "Executor Info" in event:  # each stands for a machine
            event["Executor Info"]["Host"] = event["Executor ID"]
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
assert len(errors) == 6 and max(map(abs, errors)) < 0.2
