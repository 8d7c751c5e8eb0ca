"""Rivals take turns, and each figure is a median."""
import os
import statistics
import subprocess
import time

QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


def race(rounds, *commands):
    """Each command's median seconds."""
    seconds = [[] for _ in commands]
    for _ in range(rounds):
        for command, times in zip(commands, seconds):
            start = time.perf_counter()
            _, status = os.waitpid(os.posix_spawn(command[0], command, os.environb, file_actions=QUIET), 0)
            times.append(time.perf_counter() - start)
            assert status == 0, command
    return [statistics.median(times) for times in seconds]


def output(command):
    return subprocess.run(command, capture_output=True, check=True, text=True)


def peak_mb(command):
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, check=True, text=True)
    return int(done.stderr.splitlines()[-1]) / 1000
