"""Times `tco advise` beside `tco scenario` on the same workloads, and `tco check`."""
import csv
import json
import sys
import tempfile
from pathlib import Path

import portfolio
from timing import peak_mb, race


def unmeasured(scenario):
    """The same jobs as a bill shows them: no speed-ups, so that each needs its trials solved."""
    with open(scenario.with_suffix(".csv"), newline="") as file:
        rows = list(csv.DictReader(file))
    other = scenario.with_name("bill-" + scenario.name)
    with open(other.with_suffix(".csv"), "w", newline="") as file:
        table = csv.DictWriter(file, [key for key in rows[0] if not key.startswith("speedup")],
                               extrasaction="ignore")
        table.writeheader()
        table.writerows(rows)
    other.write_text(json.dumps({"workloads": other.with_suffix(".csv").name,
                                 "plan": {"migration": {"quanton-infra": {"one_time_usd": 50000}}}}))
    return other


def main():
    tco = str(Path(sys.argv[1]).resolve() / "tco")
    with tempfile.TemporaryDirectory() as folder:
        for count in (10_000, 100_000):
            measured = portfolio.write(Path(folder), count, seed=count)
            check = [tco, "check", str(measured), "--budget", "1e12", "--max-run-cost", "1e9",
                     "--max-dbu-per-hour", "1e9", "--sla", "700h", "--allow-untested"]
            print(f"check, {count:,} workloads: {race(5, check)[0] * 1e3:.0f} ms, {peak_mb(check):.0f} MB")
            for kind, scenario in (("measured", measured), ("unmeasured", unmeasured(measured))):
                for form in ("table", "json"):
                    advise, plain = ([tco, name, str(scenario), "-f", form] for name in ("advise", "scenario"))
                    advise_s, plain_s = race(11 if count == 10_000 else 3, advise, plain)
                    print(f"advise, {count:,} {kind} workloads, {form}: {advise_s * 1e3:.0f} ms, "
                          f"{peak_mb(advise):.0f} MB; {advise_s / plain_s:.1f}x scenario's {plain_s * 1e3:.1f} ms")


main()
