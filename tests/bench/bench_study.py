"""Sweeps, shards and merging."""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import Cost, Result, best_cost, relata

RUN = ("run", "ti7-macaque", "--agent", "conjunctive")


def write_study(folder: Path, betas: int, subjects: int = 1, log: str = "summary") -> None:
    """A hundred cells for each beta."""
    grid = f"{{alpha: {{from: 0, to: 1, count: 100}}, beta: {{from: 1, to: 10, count: {betas}}}}}"
    text = f"paradigm: ti7-macaque\nagents: conjunctive\ngrid: {grid}\nsubjects: {subjects}\nlog: {log}\n"
    (folder / "study.yaml").write_text(text)


def sweep(betas: int, subjects: int, threads: int) -> Cost:
    return best_cost("sweep", "study.yaml", "--threads", threads, prepare=lambda at: write_study(at, betas, subjects))


def run_two_shards(folder: Path) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(
                lambda i: relata("sweep", "study.yaml", "--shard", f"{i}/2", "--threads", 1, folder=folder), (1, 2)
            )
        )
    return time.perf_counter() - start


def analyze_sweep(betas: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        write_study(Path(name), betas)
        relata("sweep", "study.yaml", folder=Path(name))
        return relata("analyze", "--by", "effect", "--format", "csv", folder=Path(name))


def results() -> Iterator[Result]:
    large = best_cost(*RUN, "--subjects", 100_000, "--log", "summary", "--threads", 1)
    cells, tenth = sweep(1000, 1, 1), sweep(100, 1, 1)
    yield Result(
        "A sweep of 100,000 cells of one subject",
        f"{large.seconds / cells.seconds:.2f} of one large run's trial rate; "
        f"{cells.peak_megabytes:.0f} MB, and {tenth.peak_megabytes:.0f} MB at a tenth of the size",
        "0.8; flat",
    )
    cells, tenth = analyze_sweep(1000), analyze_sweep(100)
    yield Result(
        "The effects of 100,000 cells, as CSV",
        f"{cells.seconds:.1f} s and {cells.peak_megabytes:.0f} MB; "
        f"{tenth.seconds:.2f} s and {tenth.peak_megabytes:.0f} MB at a tenth of the size",
        "in proportion; flat",
    )
    one = sweep(50, 20, 1)
    yield Result("A sweep on two threads", f"{one.seconds / sweep(50, 20, 2).seconds:.2f} times one", "1.8 times")
    with tempfile.TemporaryDirectory() as name:
        write_study(Path(name), 50, 20)
        yield Result("A sweep in two shards", f"{one.seconds / run_two_shards(Path(name)):.2f} times one", "1.8 times")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_study(folder, 10, 5, "trials")
        logging = relata("sweep", "study.yaml", "--db", "whole.db", folder=folder)
        run_two_shards(folder)
        merging = relata("merge", "relata-1-of-2.db", "relata-2-of-2.db", folder=folder)
        yield Result(
            "Merging 5.4 million trials", f"{merging.seconds / logging.seconds:.2f} of the time to log them", "1"
        )

        relata(*RUN, "--subjects", 41_300, folder=folder)
        full = min(relata(*RUN, folder=folder).seconds for _ in range(5))
        empty = best_cost(*RUN, repeats=5).seconds
        yield Result("A small run beside 50 million trials", f"{full / empty:.2f} of its time in a new database", "1")
