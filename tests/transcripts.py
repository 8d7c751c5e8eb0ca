"""Runs the examples in Markdown files, and compares what they print with what is shown.

In a `console` block, a line that starts with "$ " is a shell command, "> " continues it, and the
rest is its output, standard error included. A last line "[N]" is an exit status other than 0, and
"..." stands for any lines. A block such as "```json name.json" is saved as that file. Each
Markdown file runs in a folder of its own that has scenarios/, with tco on PATH and $TOP set.
"""
import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
# 2027-01-04, so that no example starts to warn of old prices as the calendar moves on.
TODAY = "1799020800"
BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^(\$ .*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", re.M)


class Session:
    def __init__(self, path, folder, build):
        self.path, self.folder = path, Path(folder)
        self.passed = self.failed = 0
        shutil.copytree(TOP / "scenarios", self.folder / "scenarios")
        unwanted = ("NO_COLOR", "MAKEFLAGS", "MAKELEVEL", "MFLAGS", "TCO_PRICES", "XDG_CONFIG_HOME")
        self.environment = {name: value for name, value in os.environ.items() if name not in unwanted}
        self.environment.update(TOP=str(TOP), BUILD=str(build), HOME=folder, LC_ALL="C.UTF-8",
                                SOURCE_DATE_EPOCH=TODAY, TERM="xterm", PYTHONPATH=str(build / "python"),
                                PATH=f"{build}:/usr/bin:{os.environ['PATH']}")

    def run_command(self, match):
        typed, shown = match.groups()
        done = subprocess.run(["bash", "-c", re.sub(r"(?m)^[$>] ", "", typed)], cwd=self.folder,
                              env=self.environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=120, check=False)
        printed = done.stdout.decode(errors="replace") + (f"[{done.returncode}]\n" if done.returncode else "")
        pattern = "".join(r"(?:.*\n)*?" if line == "...\n" else re.escape(line)
                          for line in shown.splitlines(True))
        if re.fullmatch(pattern, printed) and (not done.returncode or shown.endswith("]\n")):
            self.passed += 1
            return match.group()
        self.failed += 1
        print(f"{self.path}: {typed}", end="")
        sys.stdout.writelines(list(difflib.unified_diff(shown.splitlines(True), printed.splitlines(True)))[2:])
        return typed + printed

    def run_block(self, match):
        language, name, text = match.groups()
        if name:
            (self.folder / name).write_text(text)
        if language != "console":
            return match.group()
        return f"```console\n{COMMAND.sub(self.run_command, text)}```"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--rewrite", action="store_true", help="put what was printed into the files")
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    passed = failed = 0
    for path in arguments.files:
        with tempfile.TemporaryDirectory() as folder:
            session = Session(path, folder, arguments.build.resolve())
            rewritten = BLOCK.sub(session.run_block, path.read_text())
        passed, failed = passed + session.passed, failed + session.failed
        if arguments.rewrite and session.failed:
            path.write_text(rewritten)
    print(f"examples: {passed} passed, {failed} failed")
    return 1 if failed and not arguments.rewrite else 0


if __name__ == "__main__":
    sys.exit(main())
