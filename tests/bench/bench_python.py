"""Times the Python package beside the program, whose JSON goes to /dev/null: BUILD."""
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import account
import pandas
import portfolio
from timing import race

BUILD = Path(sys.argv[1]).resolve()
TOP = Path(__file__).resolve().parents[2]
os.environ["PYTHONPATH"] = str(BUILD / "python")
sys.path.insert(0, os.environ["PYTHONPATH"])
import tco  # noqa: E402


def compare(title, rounds, words, calls):
    """`calls` are by their labels. They take turns with the program."""
    seconds = {label: [] for label in ["program", *calls]}
    for _ in range(rounds):
        seconds["program"] += race(1, [str(BUILD / "tco"), *map(str, words), "--format", "json"])
        for label, call in calls.items():
            start = time.perf_counter()
            result = call()
            seconds[label].append(time.perf_counter() - start)
            del result
    program_s = statistics.median(seconds.pop("program"))
    print(f"{title}: the program {program_s * 1000:,.1f} ms")
    for label, times in seconds.items():
        print(f"  {label}: {statistics.median(times) * 1000:,.1f} ms ({statistics.median(times) / program_s:.1f}x)")


def time_start():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # pip compiles what it installs
    python = [sys.executable, "-X", f"pycache_prefix={BUILD / 'pycache'}", "-c"]
    program, bare, imported = race(21, [str(BUILD / "tco"), "--version"], [*python, "pass"], [*python, "import tco"])
    print(f"start-up: the program {program * 1000:.1f} ms; import tco {(imported - bare) * 1000:.1f} ms")


def time_usage(folder, rows, rounds):
    account.write(folder, rows, seed=rows)
    usage, prices = folder / "usage.csv", folder / "list_prices.csv"
    text = pandas.read_csv(usage, dtype=str)
    typed = text.assign(usage_quantity=text.usage_quantity.astype(float),
                        **{name: pandas.to_datetime(text[name]) for name in text if name.endswith("_time")},
                        **{name: text[name].map(json.loads, na_action="ignore")
                           for name in ("usage_metadata", "identity_metadata", "product_features", "custom_tags")})
    calls = {label: lambda source=source: tco.usage(source, prices, by="job") for label, source in (
        ("a path", usage), ("a DataFrame of text", text), ("a DataFrame with dicts and times", typed))}
    assert len({round(call()["total_usd"], 2) for call in calls.values()}) == 1
    calls["pandas' to_csv() of that, alone"] = lambda: typed.to_csv(os.devnull)
    compare(f"usage by job, {len(text):,} rows", rounds, ["usage", usage, prices, "--by", "job"], calls)


def main():
    time_start()
    with tempfile.TemporaryDirectory() as name:
        for title, path, rounds in (("1 workload", TOP / "scenarios/tpcds.json", 51),
                                    ("100,000 workloads", portfolio.write(Path(name), 100_000), 3)):
            compare(f"scenario, {title}", rounds, ["scenario", path], {"a path": lambda: tco.scenario(path)})
        for rows, rounds in ((4_000, 11), (400_000, 3)):
            time_usage(Path(name), rows, rounds)


if __name__ == "__main__":
    main()
