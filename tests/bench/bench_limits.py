"""Input past each stated limit: how soon it is refused, with memory capped at 1 GB."""

import resource
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import PROGRAM, Result

PHASE = "{name: a, pairs: adjacent, blocks: 1}"
ALIASES = "\n".join(["a0: &a0 [x]", *(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(30))])


def phases(count: int, pairs: str = "adjacent") -> str:
    return ", ".join(f"{{name: p{number}, pairs: {pairs}, blocks: 1}}" for number in range(count))


PARADIGMS = {
    "items": f"{{items: 1001, phases: [{PHASE}]}}",
    "items over sessions": f"{{items: 1000, sessions: 11, new_items: true, phases: [{PHASE}]}}",
    "phases": f"{{items: 3, phases: [{phases(1001)}]}}",
    "phases over sessions": f"{{items: 3, sessions: 10000, phases: [{phases(7)}]}}",
    "blocks": "{items: 3, phases: [{name: a, pairs: all, blocks: 500001}]}",
    "pairs": f"{{items: 1000, phases: [{phases(1000, 'all')}]}}",
    "trials": "{items: 1000, phases: [{name: a, pairs: all, blocks: 21}]}",
    "probed pairs": "{items: 1000, sessions: 21, phases: [{name: a, pairs: adjacent, blocks: 1, probe: true}]}",
    "file size": "# " + "x" * 100_000_000,
    "values": f"items: [{'1,' * 400_000}]",
    "nesting": "items: " + "[" * 400_000 + "]" * 400_000,
    "aliases": ALIASES,
    "an alias of itself": "items: &a [*a]",
}
GRIDS = {
    "cells": "{alpha: {from: 0, to: 1, count: 1000000}, beta: {from: 1, to: 9, count: 1000000}}",
    "values in a range": "{alpha: {from: 0, to: 1, step: 1e-12}}",
    "paradigm settings": "{train.blocks: {from: 1, to: 10001, step: 1}}",
    "pairs over a study": "{items: {from: 2, to: 1000, step: 1}}",
}
COMMANDS = {
    "subjects": "run tp3 --agent elo --subjects 100000001",
    "width": "run ti7-batch --agent lazy:width=1e9",
    "weights": "run ti7-batch --agent lazy:width=100000,depth=3",
    "shards": "sweep conjunctivity --shard 1/10001",
    "items in theory": "theory --items 20001",
    "rows in theory": "theory --items 20000 --by pair",
}


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def seconds_to_refuse(command: str, text: str = "") -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input.yaml").write_text(text)
        start = time.perf_counter()
        done = subprocess.run(
            [PROGRAM, *command.split()], cwd=folder, capture_output=True, text=True, check=False, preexec_fn=cap_memory
        )
        seconds = time.perf_counter() - start
        if done.returncode != 2 or Path(folder, "relata.db").exists():
            raise RuntimeError(f"'{command}' was not cleanly refused: {text[:100]}\n{done.stderr}")
        return seconds


def results() -> Iterator[Result]:
    seconds = {limit: seconds_to_refuse("run input.yaml --agent elo", text) for limit, text in PARADIGMS.items()}
    for limit, grid in GRIDS.items():
        study = f"{{paradigm: ti7-macaque, agents: conjunctive, grid: {grid}}}"
        seconds[limit] = seconds_to_refuse("sweep input.yaml", study)
    seconds |= {limit: seconds_to_refuse(command) for limit, command in COMMANDS.items()}
    slowest = max(seconds, key=seconds.__getitem__)
    yield Result(
        f"Refusing input past each of {len(seconds)} limits, in 1 GB",
        f"{seconds[slowest]:.2f} s for the slowest ({slowest})",
        "1 s",
    )
