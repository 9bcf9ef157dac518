"""Timing a process, and a row of the table."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HEADING = "| Work | Measured | Against | Ratio | Target | Holds |\n|---|---|---|---|---|---|"
STATEVIEW = str(Path(sys.executable).with_name("stateview"))
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Settings:
    scale: float
    repeat: int

    def scaled(self, count):
        return max(round(count * self.scale), 1)


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    against: str = ""
    ratio: float | None = None
    most: float | None = None
    least: float | None = None
    passed: bool | None = None
    """For a target that is no ratio."""

    @property
    def holds(self):
        if self.ratio is None:
            return self.passed
        return self.ratio <= self.most if self.least is None else self.ratio >= self.least

    def markdown(self):
        ratio = "" if self.ratio is None else f"{self.ratio:.2f}×"
        target = f"≤ {self.most:g}×" if self.most else f"≥ {self.least:g}×" if self.least else ""
        holds = {True: "yes", False: "**no**", None: ""}[self.holds]
        return f"| {self.work} | {self.measured} | {self.against} | {ratio} | {target} | {holds} |"


def compared(work, ours, rival, theirs, spell, **target):
    """`theirs` is None for a peer that is not installed."""
    if theirs is None:
        return Row(work, spell(ours), f"{rival} is not installed", **target)
    return Row(work, spell(ours), f"{rival}: {spell(theirs)}", ours / theirs, **target)


def seconds(amount):
    return f"{amount:.2f} s" if amount >= 0.2 else f"{amount * 1000:.1f} ms"


def megabytes(size):
    return f"{size / 1e6:.0f} MB"


def peer(name):
    return shutil.which(name)


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    """Of CPU, which other work on the machine disturbs less than the time on the clock."""
    memory: int


def cost_at_exit(process):
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_UNIT)


def cost_of(*command, **environment):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | environment)
    cost = cost_at_exit(process)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return cost


def first_answer(path, *options, **environment):
    """What opening a capture costs, from the start of the process to the answer of a call."""
    return cost_of(STATEVIEW, "call", path, "GET /", *options, **environment)


def first_extraction(path):
    return first_answer(path, "--no-cache")


def best_of(settings, *measurements, pick=min):
    """They take turns, so that a slow spell of the machine hits all alike. One that is None gives None."""
    rounds = [[measure and measure() for measure in measurements] for _ in range(settings.repeat)]
    return [None if None in results else pick(results) for results in zip(*rounds, strict=True)]


def output_of(module, *arguments):
    """The numbers that a module of this folder prints, in a process of its own."""
    command = [sys.executable, "-m", f"tests.benchmarks.{module}", *arguments]
    return [float(word) for word in subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()]
