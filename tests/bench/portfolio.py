"""Seeded portfolios for the benchmark."""
import csv
import json
import random
from pathlib import Path

PRICING = Path(__file__).resolve().parents[2] / "pricing"
COLUMNS = ["name", "current", "compute", "instance", "workers", "runs_per_month", "runtime",
           "speedup.photon", "speedup.quanton", "startup", "spot_discount", "read", "written"]


def instance_types():
    with open(PRICING / "machines_aws.csv") as machines, open(PRICING / "dbu_rates.csv") as rates:
        return sorted({row["item"] for row in csv.DictReader(machines)
                       if row["region"] == "us-east-1" and row["vm_usd_per_hour"]}
                      & {row["item"] for row in csv.DictReader(rates) if row["dbu_per_hour"]})


def write(folder, count, seed=1):
    """Writes NAME.csv and the scenario beside it, and gives the scenario's path."""
    rng = random.Random(seed)
    types = instance_types()
    name = f"portfolio-{count}"
    with open(folder / f"{name}.csv", "w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for number in range(count):
            runtime = rng.choice([f"{rng.uniform(0.2, 6):.2f}h", f"{rng.randint(2, 180)} min",
                                  f"{rng.randint(20, 4000)}s"])
            table.writerow([
                f"job-{number:07d}", rng.choice(["classic", "classic", "photon"]),
                rng.choice(["jobs"] * 4 + ["all-purpose"]), rng.choice(types), rng.randint(0, 40),
                rng.choice([1, 4, 30, 120, 720]), runtime, f"{rng.uniform(0.9, 4):.2f}",
                f"{rng.uniform(0.7, 3):.2f}", f"{rng.randint(0, 6)} min",
                rng.choice(["", "", "60%", "70%"]),
                rng.choice([f"{rng.uniform(1, 900):.1f} GiB", f"{rng.uniform(0.1, 60):.2f} TiB"]),
                f"{rng.uniform(0, 300):.1f} GiB"])
    scenario = folder / f"{name}.json"
    scenario.write_text(json.dumps({"discounts": {"dbu": "20%"}, "workloads": f"{name}.csv"}))
    return scenario


def write_uncertain(folder, count, seed=1):
    """A scenario whose workloads have three lognormal inputs each."""
    rng = random.Random(seed)

    def interval(low, high, unit):
        start = rng.uniform(low, high)
        return f"{start:.2f}{unit} to {start * rng.uniform(1.2, 3):.2f}{unit}"

    workloads = [{"nodes": rng.randint(1, 30), "runs_per_month": rng.choice([4, 30, 120]),
                  "runtime": interval(0.5, 3, " h"), "read": interval(100, 9000, " GiB"),
                  "speedup": {"photon": interval(1, 2.5, ""), "quanton": round(rng.uniform(1, 2), 2)}}
                 for _ in range(count)]
    scenario = folder / f"uncertain-{count}.json"
    scenario.write_text(json.dumps({"defaults": {"instance": "m6gd.2xlarge"}, "workloads": workloads}))
    return scenario
