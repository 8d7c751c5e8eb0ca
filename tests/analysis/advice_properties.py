"""Holds `tco advise` to `tco scenario` on seeded random scenarios.

Usage: advice_properties.py TCO [SCENARIOS]
"""
import collections
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TCO = sys.argv[1]
NAMES = ["etl", "nightly etl", "it's", 'say "hi"', "a=b", "$(echo no) `x` $HOME", "a.runtime", "runtime",
         "v1.2.speedup", "two  spaces", "tab\there", "line\nbreak", "été 東京", "*?[a]!#;&|\\", "-x", "~",
         "long " * 20 + "name", "x" * 45, "ETL", "[0]"]
TYPES = {"aws": ["i3.xlarge", "m5d.4xlarge", "r5.8xlarge", "m6gd.2xlarge", "m5.2xlarge", "g5.4xlarge"],
         "azure": ["Standard_DS3_v2", "Standard_E16ds_v4", "Standard_D32s_v3"],
         "gcp": ["n2-highmem-16", "n1-standard-8", "n2-standard-32"]}
OPTIONS = ["classic", "photon", "serverless", "quanton-infra", "quanton-databricks", "spark", "sql-pro",
           "sql-serverless"]
seen = collections.Counter()


def draw_workload(rng, name, cloud):
    def maybe(chance, **keys):
        if rng.random() < chance:
            work.update(keys)

    def minutes():
        return rng.choice([f"{rng.randint(1, 200)} min", f"{rng.uniform(0.1, 30):.3f}h", "20m to 3h"])

    current = rng.choice(OPTIONS[:2] * 4 + OPTIONS)
    work = {"name": name, "current": current, "instance": rng.choice(TYPES[cloud]),
            "runs_per_month": rng.choice([0, 4, 30, 30.42, 720])}
    others = rng.sample([option for option in OPTIONS + ["quanton"] if option != current], rng.randint(0, 4))
    maybe(1 if "quanton" in current else 0.6, read=f"{rng.uniform(1, 3000):.1f} GiB", written="20 GiB")
    maybe(0.3, serverless_dbus=round(rng.uniform(0.1, 30), 2))
    maybe(0.4, compute="all-purpose")
    maybe(0.3, sla=minutes())
    maybe(1 if "sql" in current else 0.2, warehouse_size="small", uses=["sql-only"])
    if "sql" not in current:
        maybe(0.4, uses=rng.sample(["udf", "stateful-streaming", "interactive"] +
                                   ["rdd", "cluster-control"] * (current != "serverless"), 1))
    work["speedup"] = {option: round(rng.uniform(0.5, 4), 2) for option in others[::2]}
    if "sql" not in current and rng.random() < 0.2:
        return work | {"node_hours": round(rng.uniform(1, 90), 3)}
    work["workers"] = rng.choice([0, 2, 8, 3.37])
    style = rng.randrange(3)
    if style == 0:
        work["runtime"] = {option: minutes() for option in [current] + others[1::2]}
    else:
        work.update({"runtime": minutes()} if style == 1 else {"node_hours": {"samples": [3, 9.5, 40]}})
    maybe(0.3, driver=rng.choice(TYPES[cloud]))
    maybe(0.3, auto_termination=rng.choice(["10m", "2h", "730h"]))
    maybe(0.3, startup="5m", idle=rng.choice(["2m", "1h"]))
    maybe(0.15, always_on=True)
    maybe(0.1, pool_idle_nodes=2)
    maybe(0.1, spot_discount="60%")
    maybe(0.1 * (cloud != "azure"), vm_pricing="1y", reserved_use=rng.choice(["30%", "90%"]))
    maybe(0.1, vm_usd_per_hour=0.4)
    return work


def draw_scenario(rng):
    cloud = rng.choice(["aws", "aws", "azure", "gcp"])
    scenario = {"cloud": cloud, "discounts": {"dbu": rng.choice([0, 0.3]), "vm": rng.choice([0, 0.1])},
                "workloads": [draw_workload(rng, name, cloud) for name in rng.sample(NAMES, rng.randint(1, 5))],
                "plan": {"migration": {option: {"one_time_usd": rng.choice([0, 3000, 90000]), "parallel_months": 1}
                                       for option in rng.sample(OPTIONS, 2)}}}
    if rng.random() < 0.5:
        scenario["options"] = rng.sample(OPTIONS, rng.randint(2, 8))
    if rng.random() < 0.3:
        scenario["defaults"] = {"speedup": {"photon": 2.5, "quanton": 1.5}}
    if rng.random() < 0.2:
        scenario["prices"] = {"quanton_bands": [{"up_to": "50 TiB", "usd_per_gib": 0.01}, {"usd_per_gib": 0.0001}]}
    return scenario


def run(*words):
    return subprocess.run([TCO, *words], capture_output=True, text=True, check=True).stdout


def priced(path, assignments):
    return json.loads(run("scenario", path, "-f", "json", *(f"--set={each}" for each in assignments)))


def pasted(path, text):
    shell = subprocess.run(["sh", "-c", f'"$0" scenario "$1" -f json {text}', TCO, path],
                           capture_output=True, text=True)
    assert shell.returncode == 0, (text, shell.stderr)
    return json.loads(shell.stdout)


def assert_saves(before, after, usd):
    today = before["current_monthly_usd"]
    assert math.isclose(today - after["current_monthly_usd"], usd, abs_tol=1e-11 * today), (today, after, usd)


def measured(answer, name):
    """One workload's cost on each option that is given, where no other workload bears on it."""
    work = next(each for each in answer["workloads"] if each["name"] == name)
    return {option["id"]: option["monthly_usd"] for option in work["options"]
            if option["basis"] == "given" and "quanton" not in option["id"]}


def check_savings(path, before, advice):
    screen = run("advise", path, "--top", "0")
    assert max(map(len, screen.splitlines())) <= 80, screen
    blocks = re.findall(r"(?:^  --set .* \\\n)*^  --set .*$", screen, re.M)
    assert len(blocks) == len(advice["savings"])
    for saving, block in zip(advice["savings"], blocks):
        assert " ".join(block.replace("\\\n", "").split()) == saving["arguments"]
        after = pasted(path, block)
        assert_saves(before, after, saving["monthly_usd"])
        seen[saving["kind"]] += 1
        if saving["kind"] in ("move", "photon-off"):
            old, new = (measured(answer, saving["workload"]) for answer in (before, after))
            for option in old.keys() & new.keys():
                assert math.isclose(old[option], new[option], rel_tol=1e-9), (saving, option)
    yearly = [saving["yearly_usd"] for saving in advice["savings"]]
    assert yearly == sorted(yearly, reverse=True)


def check_sums(path, before, advice):
    for name, combined in advice["combined"].items():
        taken = [saving for saving in advice["savings"] if saving["in_sum"] in (name, "both")]
        assert combined["set"] == [each for saving in taken for each in saving["set"]]
        assert name == "all" or all(saving["basis"] == "given" for saving in taken)
        paths = [each.rpartition("=")[0] for each in combined["set"]]
        assert len(paths) == len(set(paths))
        assert_saves(before, priced(path, combined["set"]), combined["monthly_usd"])
    assert advice["combined"]["all"]["monthly_usd"] >= advice["combined"]["given"]["monthly_usd"] - 1e-6


def check_trials(path, scenario, before, advice):
    """A run that just shows what is asked ties with today."""
    rows = {work["name"]: (row, work) for row, work in enumerate(scenario["workloads"])}
    for verdict in advice["workloads"]:
        row, work = rows[verdict["workload"]]
        for trial in verdict["trials"] if verdict["verdict"] != "move" and "sla" not in work else []:
            option = trial["option"]
            if "quanton" in option + work["current"] or option not in scenario.get("options", OPTIONS):
                continue
            shown = f"speedup.{option}={trial['speedup']!r}"
            if trial["dbus_per_run"] is not None:
                shown = f"serverless_dbus={trial['dbus_per_run']!r}"
            cost = measured(priced(path, [f"workloads[{row}].{shown}"]), work["name"])
            assert math.isclose(12 * cost[option], verdict["current_yearly_usd"], rel_tol=1e-9), (verdict, cost)
            seen["trial"] += 1


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "drawn.json")
        for seed in range(int(sys.argv[2]) if len(sys.argv) > 2 else 60):
            scenario = draw_scenario(random.Random(seed))
            Path(path).write_text(json.dumps(scenario))
            try:
                before = priced(path, [])
            except subprocess.CalledProcessError:
                continue  # such as a warehouse that this cloud has no price for
            try:
                advice = json.loads(run("advise", path, "-f", "json"))
                check_savings(path, before, advice)
                check_sums(path, before, advice)
                check_trials(path, scenario, before, advice)
            except (AssertionError, subprocess.CalledProcessError) as fault:
                print(f"seed {seed}: {json.dumps(scenario)}", getattr(fault, "stderr", ""))
                raise
    print("reproduced:", *sorted(seen))


main()
