"""Fuzzes each parser: FUZZER SECONDS [TARGET]... With --replay TCO, runs what earlier fuzzing found."""
import concurrent.futures
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[1]
sys.path.append(str(HERE.parent / "evidence"))
import exports  # noqa: E402


def files(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(TOP.glob(pattern))]


def heads(pattern):
    return [b"".join(text.splitlines(True)[:6]) for text in files(pattern)]


def bills():
    usage = exports.make_account(1, jobs=2, days=3)[0][:5]
    texts = [encode(rows).encode() for encode in exports.ENCODINGS.values() for rows in (usage, exports.price_rows())]
    return texts + [gzip.compress(texts[0])] + heads("scenarios/account/*")


def lines(*texts):
    return [text.encode() for text in texts]


# The command, and a function for its first inputs.
TARGETS = {
    "scenario": ("scenario input -w", lambda: files("scenarios/*.json", "tests/formats/*/scenario.json")),
    "workloads": ("scenario of_csv.json -w", lambda: files("scenarios/*.csv")),
    "overlay": ("scenario tpcds.json --pricing input", lambda: files("tests/formats/*/overlay.json")),
    "set": ("scenario tpcds.json --set TEXT", lambda: lines(
        "runtime.photon=30m to 1h30m", "read=*1,5", 'nodes={"min":1,"mode":2,"max":9}', "workloads[0].disk=1.5 TiB",
        "prices.quanton_bands[1].up_to=2 TB", "discounts.dbu=20%", "runtime=00:33:54")),
    "vary": ("sweep tpcds.json --vary TEXT", lambda: lines("read=1TiB..50TiB", "nodes=3,5,11", "runtime.quanton=*0.5..*2")),
    "words": ("words", lambda: lines("set a='b c' d={\"e\": [1]} f=2 h", "load \"x y\".json")),
    "usage": ("usage input --by job,run,tag:team,month -j1 -f json", bills),
    "reports": ("usage usage.csv input --report statements -j1", lambda: heads("scenarios/account/*")),
    "import": ("import input -j1", bills),
}


def prepare(folder):
    shutil.copy(TOP / "scenarios" / "tpcds.json", folder)
    shutil.copy(TOP / "scenarios" / "account" / "usage.csv", folder)
    (folder / "of_csv.json").write_text('{"workloads": "input", "defaults": {"instance": "i3.xlarge"}}')


def fuzz(fuzzer, seconds, name):
    command, seeds = TARGETS[name]
    corpus = fuzzer.parent / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        prepare(Path(folder))
        done = subprocess.run([fuzzer, corpus, f"-max_total_time={seconds}", "-max_len=16384", "-timeout=10", "-close_fd_mask=3",
                               f"-artifact_prefix={HERE}/found/{name}-"], cwd=folder, env=os.environ | {"FUZZ_COMMAND": command},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False)
    report = [line for line in done.stderr.splitlines() if not line.startswith(("#", '"', "\t", "INFO"))]
    print(f"{name}:", "\n".join(report[:20]) if done.returncode else report[-1], flush=True)
    return done.returncode == 0


def replay(tco):
    """A crash, or under the sanitizers a report, fails."""
    found = sorted((HERE / "found").glob("*-*"))
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        for path in found:
            shutil.copy(path, Path(folder) / "input")
            words = [path.read_bytes().split(b"\0")[0] if word == "TEXT" else word for word in TARGETS[path.name.split("-")[0]][0].split()]
            done = subprocess.run([tco, *words], cwd=folder, capture_output=True, timeout=10, check=False)
            assert done.returncode in (0, 1, 2, 3) and b"Sanitizer" not in done.stderr and b"runtime error" not in done.stderr, (path, done)
    print(f"found by fuzzing: {len(found)} passed")


if sys.argv[1] == "--replay":
    replay(Path(sys.argv[2]).resolve())
else:
    (HERE / "found").mkdir(exist_ok=True)
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(not all(list(pool.map(lambda name: fuzz(Path(sys.argv[1]).resolve(), sys.argv[2], name), sys.argv[3:] or TARGETS))))
