"""Times the commands that read a scenario, the REPL and the library."""
import json
import math
import os
import pty
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import portfolio
from timing import output, peak_mb, race

HERE = Path(__file__).resolve().parent
TPCDS = str(HERE.parents[1] / "scenarios" / "tpcds.json")


def against_pandas(tco, folder, count):
    scenario = portfolio.write(folder, count, seed=count)
    ours = [tco, "scenario", str(scenario)]
    theirs = [sys.executable, "-B", str(HERE / "with_pandas.py"), str(scenario.with_suffix(".csv"))]
    answers = [json.loads(output(theirs).stdout) for _ in range(3)]
    for line in output(ours + ["-f", "csv"]).stdout.splitlines()[1:]:
        name, usd = line.split(",")[0], float(line.split(",")[8])
        assert name == "best-mix" or math.isclose(usd, answers[0]["totals"][name], rel_tol=1e-9), line
    our_s, their_s = race(7, ours, theirs)
    inner_s = statistics.median(answer["seconds"] for answer in answers)
    print(f"{count:,} workloads from CSV: {our_s * 1e3:.1f} ms, {peak_mb(ours):.0f} MB\n"
          f"  {answers[0]['version']}: {their_s * 1e3:.0f} ms ({their_s / our_s:.1f}x), {peak_mb(theirs):.0f} MB;"
          f" without its start-up {inner_s * 1e3:.0f} ms ({inner_s / our_s:.1f}x)")
    return str(scenario)


def against_numpy(tco, folder):
    for count, draws in ((100, 100_000), (1000, 100_000)):
        scenario = str(portfolio.write_uncertain(folder, count, seed=count))
        ours = [tco, "risk", scenario, "--draws", str(draws)]
        theirs = [sys.executable, "-B", str(HERE / "with_numpy.py"), scenario, str(draws)]
        answers = [json.loads(output(theirs).stdout) for _ in range(3)]
        for option in json.loads(output(ours + ["-f", "json"]).stdout)["options"]:
            assert abs(option["mean_usd"] - answers[0]["options"][option["id"]]["mean"]) < 7 * option["mean_error_usd"]
        our_s = race(7, ours)[0]
        inner_s = statistics.median(answer["seconds"] for answer in answers)
        print(f"risk, {count:,} workloads and {draws:,} draws: {our_s * 1e3:.0f} ms, {peak_mb(ours):.0f} MB\n"
              f"  {answers[0]['version']}, without its start-up: {inner_s * 1e3:.0f} ms ({inner_s / our_s:.1f}x)")


def against_xlsxwriter(tco, folder, scenario):
    ours = [tco, "export", scenario, "-o", str(folder / "ours.xlsx")]
    our_s = race(3, ours)[0]
    answer = json.loads(output([sys.executable, "-B", str(HERE / "with_xlsxwriter.py"), ours[-1], folder / "theirs.xlsx"]).stdout)
    print(f"export, 10,000 workloads, {answer['cells']:,} cells: {our_s:.2f} s, {peak_mb(ours):.0f} MB")
    for kind in ("the same cells", "as many numbers"):
        print(f"  {answer['version']}, {kind}: {answer[kind]:.1f} s ({answer[kind] / our_s:.1f}x)")
    print(f"export, TPC-DS: {race(9, [tco, 'export', TPCDS, '-o', ours[-1]])[0] * 1e3:.0f} ms")
    renewal = TPCDS.replace("tpcds", "renewal")
    for words in (["plan"], ["commit", "--discount", "20%"]):
        times = [race(3, [tco, words[0], path, *words[1:]])[0] for path in (renewal, scenario)]
        print(f"{words[0]}, 2 and 10,000 workloads: " + ", ".join(f"{each * 1e3:.0f} ms" for each in times))


def time_repl(tco, scenario):
    """Seconds from starting to the first prompt, and from each `set` to the next, on a terminal."""
    terminal, its_end = pty.openpty()

    def until_prompt():
        seen = b""
        while not re.search(rb"\n.*tco\*?> $", seen):
            seen += os.read(terminal, 1 << 16)
        return time.perf_counter()

    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as state, subprocess.Popen(
            [tco, "repl", scenario], stdin=its_end, stdout=its_end, env=os.environ | {"XDG_STATE_HOME": state}) as repl:
        times = [until_prompt() - start]
        for edit in range(20):
            start = time.perf_counter()
            os.write(terminal, f"set workers {edit + 1}\n".encode())
            times.append(until_prompt() - start)
        repl.kill()
    os.close(terminal)
    os.close(its_end)
    return times[0], statistics.median(times[1:])


def what_ifs(tco, small, large):
    load_s, set_s = (statistics.median(times) for times in zip(*(time_repl(tco, small) for _ in range(9))))
    print(f"REPL, 10,000 workloads: load {load_s * 1e3:.1f} ms, set and redraw {set_s * 1e3:.2f} ms ({set_s / load_s:.2f})")
    for points in (10_000, 1_000_000):
        command = [tco, "sweep", TPCDS, "-v", "read=1GiB..50TiB", "-n", str(points), "-f", "csv"]
        print(f"sweep, {points:,} points: {race(3, command)[0] * 1e3:.0f} ms, {peak_mb(command):.1f} MB")
    for words in (["breakeven", "photon", "quanton-infra", "-v", "discounts.dbu"], ["sweep", "-v", "discounts.dbu"],
                  ["sensitivity"], ["diff", None, "-s", "runs_per_month=*2"]):
        times = [race(3, [tco, words[0], path, *(word or path for word in words[1:])])[0] for path in (TPCDS, small, large)]
        print(f"{words[0]}, 1, 10,000 and 100,000 workloads: " + ", ".join(f"{each * 1e3:.0f} ms" for each in times))


def in_scenarios(title, tco, scenario, words):
    """Prints a command's time, and how many times that of `scenario` on the same file it is."""
    base_s, own_s = race(5, [tco, "scenario", scenario], [tco, words[0], scenario, *words[1:]])
    print(f"{title}: {own_s * 1e3:.0f} ms, {own_s / base_s:.1f}x as long as scenario")


def cpu_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def against_scenario(tco, folder):
    sure = portfolio.write(folder, 30_000, seed=30_000)
    header, first, rest = sure.with_suffix(".csv").read_text().split("\n", 2)
    cells = first.split(",")
    cells[portfolio.COLUMNS.index("runtime")] = "1h to 3h"
    (folder / "one-range.csv").write_text("\n".join([header, ",".join(cells), rest]))
    in_scenarios("risk, 30,000 workloads, nothing uncertain", tco, str(sure), ["risk"])
    for title, change in (("one uncertain workload", {"workloads": "one-range.csv"}),
                          ("an uncertain discount", {"discounts": {"dbu": "10% to 30%"}})):
        changed = folder / "changed.json"
        changed.write_text(json.dumps(json.loads(sure.read_text()) | change))
        in_scenarios(f"risk, 30,000 workloads, {title}", tco, str(changed), ["risk"])
    in_scenarios("sensitivity, 30,000 workloads", tco, str(sure), ["sensitivity"])
    large = str(portfolio.write(folder, 300_000, seed=300_000))
    in_scenarios("sensitivity, 300,000 workloads", tco, large, ["sensitivity"])
    ranges = str(portfolio.write_uncertain(folder, 100_000, seed=100_000))
    base_s, commit_s = (cpu_seconds([tco, *words]) for words in (["scenario", ranges],
                                                                 ["commit", ranges, "--discount", "20%"]))
    print(f"commit, 100,000 workloads with ranges: {commit_s:.1f} s of CPU, {commit_s / base_s:.1f}x scenario's")


def main():
    build = Path(sys.argv[1]).resolve()
    tco = str(build / "tco")
    version_s, tpcds_s = race(2000, [tco, "--version"], [tco, "scenario", TPCDS])
    print(f"TPC-DS: {tpcds_s * 1e3:.2f} ms, {tpcds_s / version_s:.2f}x as long as tco --version")
    print(f"tco prices m8gd: {race(200, [tco, 'prices', 'm8gd'])[0] * 1e3:.1f} ms")
    with tempfile.TemporaryDirectory() as folder:
        small, large, _ = (against_pandas(tco, Path(folder), count) for count in (10_000, 100_000, 1_000_000))
        for flags in (["-f", "json"], ["--workloads", "-f", "csv"]):
            command = [tco, "scenario", large, *flags]
            print(f"100,000 workloads, {' '.join(flags)}: {race(5, command)[0] * 1e3:.0f} ms, {peak_mb(command):.0f} MB")
        against_numpy(tco, Path(folder))
        what_ifs(tco, small, large)
        against_scenario(tco, Path(folder))
        against_xlsxwriter(tco, Path(folder), small)
        for line in output([build / "bench" / "library", TPCDS, small]).stdout.splitlines():
            name, microseconds = line.split("\t")
            name = f"set and evaluate, {Path(name).stem}" if name.endswith(".json") else name
            print(f"{name}: {float(microseconds):.2f} us")


if __name__ == "__main__":
    main()
