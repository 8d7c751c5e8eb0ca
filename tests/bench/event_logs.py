"""Writes event logs of any size. The lines are those of a real log, with new ids and times."""
import heapq
import json
import random
import re
import subprocess
from pathlib import Path

MODEL = Path(__file__).resolve().parents[2] / "scenarios" / "logs" / "skew.zstd"
EXECUTORS, CORES, TASKS_PER_STAGE, START = 8, 8, 850, 1_800_000_000_000
LINES = subprocess.run(["zstd", "-dc", MODEL], capture_output=True, check=True, text=True).stdout.splitlines(True)


def template(event, *keys):
    """The event's first line, with a field for the first value of each key."""
    line = [line for line in LINES if line.startswith(f'{{"Event":"SparkListener{event}"')][0].replace("%", "%%")
    for key in keys:
        line, found = re.subn(rf'("{key}":["\[]?)[-\w]+', rf"\1%({key})s", line, count=1)
        assert found, key
    return line


TASK = ("Stage ID", "Task ID", "Index", "Partition ID", "Launch Time", "Executor ID")
STAGE = ("Stage ID", "Number of Tasks", "Submission Time")
TASK_START = template("TaskStart", *TASK)
TASK_END = template("TaskEnd", *TASK, "Finish Time", "Executor Run Time", "JVM GC Time", "Bytes Read")
SUBMITTED, COMPLETED = template("StageSubmitted", *STAGE), template("StageCompleted", *STAGE, "Completion Time")
ADDED = template("ExecutorAdded", "Timestamp", "Executor ID", "Total Cores")
OPENING = template("LogStart") + template("EnvironmentUpdate") + template("ApplicationStart", "App ID", "Timestamp")
CLOSING, JOB_END = template("ApplicationEnd", "Timestamp"), template("JobEnd", "Job ID", "Completion Time")


def write_stage(out, rng, stage, tasks, now):
    values = {"Stage ID": stage, "Job ID": stage, "Number of Tasks": tasks, "Submission Time": now}
    out.write(json.dumps({"Event": "SparkListenerJobStart", "Job ID": stage, "Submission Time": now,
                          "Stage Infos": [json.loads(SUBMITTED % values)["Stage Info"]], "Stage IDs": [stage],
                          "Properties": {}}, separators=(",", ":")) + "\n" + SUBMITTED % values)
    slots = [(now, slot) for slot in range(EXECUTORS * CORES)]
    events = []
    for index in range(tasks):
        launch, slot = slots[0]
        took = int(rng.lognormvariate(7, 0.5))
        heapq.heapreplace(slots, (launch + took, slot))
        task = {"Stage ID": stage, "Task ID": stage * TASKS_PER_STAGE + index, "Index": index, "Partition ID": index,
                "Launch Time": launch, "Finish Time": launch + took, "Executor ID": slot % EXECUTORS,
                "Executor Run Time": took - 5, "JVM GC Time": took // 30, "Bytes Read": rng.randrange(1 << 27)}
        events += [(launch, TASK_START % task), (launch + took, TASK_END % task)]
    out.writelines(line for _, line in sorted(events))
    values["Completion Time"] = max(slots)[0]
    out.write(COMPLETED % values + JOB_END % values)
    return values["Completion Time"]


def write(path, tasks, seed):
    rng = random.Random(seed)
    now = START + 5000
    with path.open("w") as out:
        out.write(OPENING % {"App ID": f"app-{seed}", "Timestamp": START})
        for executor in range(EXECUTORS):
            out.write(ADDED % {"Timestamp": START + 2000, "Executor ID": executor, "Total Cores": CORES})
        for stage, first in enumerate(range(0, tasks, TASKS_PER_STAGE)):
            now = write_stage(out, rng, stage, min(TASKS_PER_STAGE, tasks - first), now) + rng.randrange(2000)
        out.write(CLOSING % {"Timestamp": now})
    return path
