"""Reading results, and starting up."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from baselines import best_seconds
from harness import Result, best_cost, relata

CURVE = "jensen2015-macaque"


def pandas_seconds(database: Path) -> float:
    """Accuracy by pair, with the rows already loaded and the pairs already coded as integers."""
    query = """SELECT subject, phase = 'test' AS test, correct,
                      128 * unicode(min(left_item, right_item)) + unicode(max(left_item, right_item)) AS pair
               FROM trials"""
    with sqlite3.connect(database) as connection:
        trials = pd.concat(pd.read_sql(query, connection, chunksize=500_000))

    def by_pair() -> pd.DataFrame:
        subjects = trials[trials["test"] == 1].groupby(["pair", "subject"])["correct"].mean()
        return subjects.groupby("pair").agg(["mean", "sem", "count"])

    return best_seconds(by_pair)


def results() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        relata("run", "ti7-macaque", "--agent", "conjunctive", "--subjects", 9260, folder=folder)
        baseline = pandas_seconds(folder / "relata.db")
        for command in (("analyze",), ("compare", "--to", CURVE), ("report", "--out", "report.html")):
            seconds = min(relata(*command, folder=folder).seconds for _ in range(3))
            measured = f"{baseline / seconds:.1f} times pandas ({seconds * 1000:.0f} ms)"
            yield Result(f"`{command[0]}` on 10 million trials", measured, "2 times")

    with tempfile.TemporaryDirectory() as name:
        relata("run", "ti7-macaque", "--agent", "conjunctive", "--subjects", 926, folder=Path(name))
        cost = best_cost("export", "--out", "t.csv", prepare=lambda to: shutil.copy(Path(name) / "relata.db", to))
        with sqlite3.connect(Path(name) / "relata.db") as connection:
            baseline = best_seconds(
                lambda: pd.read_sql("SELECT * FROM trials", connection).to_csv(Path(name) / "t.csv"), 1
            )
        yield Result("`export` of 1 million trials", f"{baseline / cost.seconds:.1f} times pandas", "2 times")

    yield Result("`relata list agents`", f"{best_cost('list', 'agents', repeats=10).seconds * 1000:.0f} ms", "30 ms")
