"""Importing a lab's file, against pandas."""

import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Result, best_cost

TRIALS = 1000  # of one subject


def write_trials(file: Path, rows: int, interleaved: bool) -> None:
    """Simulated trials. Interleaved, every subject's first trial comes before anyone's second."""
    random = np.random.default_rng(1)
    subjects = rows // TRIALS
    row = np.arange(rows)
    subject, trial = (row % subjects, row // subjects) if interleaved else (row // TRIALS, row % TRIALS)
    left = random.integers(0, 7, rows)
    columns = {
        "subject": subject + 1,
        "session": trial // 250 + 1,
        "trial": trial + 1,
        "left": left + 1,
        "right": (left + random.integers(1, 7, rows)) % 7 + 1,
        "correct": (random.random(rows) < 0.8).astype(int),
        "rt": random.integers(200, 2000, rows),
    }
    pd.DataFrame(columns).to_csv(file, index=False)


def pandas_seconds(file: Path) -> float:
    """Leaves out the time that Python takes to start and to load pandas."""
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(Path(folder) / "pandas.db")) as database:
        start = time.perf_counter()
        pd.read_csv(file).to_sql("trials", database, index=False)
        return time.perf_counter() - start


def results() -> Iterator[Result]:
    for rows, interleaved in ((100_000, False), (1_000_000, False), (1_000_000, True), (10_000_000, True)):
        repeats = 3 if rows <= 1_000_000 else 1
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "trials.csv"
            write_trials(file, rows, interleaved)
            cost = best_cost("import", file, "--as", "lab", "--threads", 1, repeats=repeats)
            baseline = min(pandas_seconds(file) for _ in range(repeats))
        yield Result(
            f"Importing {rows:,} rows{', interleaved' if interleaved else ''}",
            f"{baseline / cost.seconds:.1f} times pandas ({cost.seconds:.2f} s); {cost.peak_megabytes:.0f} MB",
            "2 times; flat memory",
        )
