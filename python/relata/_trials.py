"""A run's trials as a DataFrame: the rows of the `trials` view, with labels as categories."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core

_NONE = -1


def _categories(names: Sequence[str | int]) -> "pd.Categorical":
    """In order of appearance, which for phases is the order in time. An empty name is missing."""
    known = [name for name in dict.fromkeys(names) if name != ""]
    codes = {name: code for code, name in enumerate(known)}
    return pd.Categorical.from_codes([codes.get(name, _NONE) for name in names], categories=pd.Index(known))


def _labels(names: Sequence[str]) -> Any:
    """Integers if all are written as integers, as the view has them, and else categories."""
    labels = [int(name) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) else name for name in names]
    if not all(isinstance(label, int) for label in labels):
        return _categories(labels)
    numbers = np.array(labels, dtype=np.int64)
    return numbers.astype(np.int32) if np.all(abs(numbers) < 2**31) else numbers


def _with_gaps(numbers: NDArray[np.int32]) -> NDArray[Any]:
    gaps = numbers == _NONE
    return np.where(gaps, np.nan, numbers) if gaps.any() else numbers


def read_trials(db: Path, run: int) -> pd.DataFrame:
    read = _core.trials(os.fsencode(db), str(run))
    counts, segment = read["trial_count"], read["segment"]
    items = pd.CategoricalDtype(read["items"])
    columns = {
        "run": np.full(len(segment), run, dtype=np.int32),
        "agent": _categories(read["agent"]).repeat(counts),
        "subject": _labels(read["subject"]).repeat(counts),
        "condition": _categories(read["condition"]).repeat(counts),
        "list": _labels(read["list"])[segment],
        "session": _labels(read["session"])[segment],
        "phase": _categories(read["phase"])[segment],
        "block": _with_gaps(read["block"]),
        "trial": read["trial"],
        "correction": read["correction"],
    }
    for name in ("left_item", "right_item", "chosen_item"):
        columns[name] = pd.Categorical.from_codes(read.pop(name), dtype=items)
    columns["correct"] = _with_gaps(read["correct"])
    columns |= {name: read[name] for name in ("reward", "p_left", "rt")}
    if read["sides_lost"]:  # As in an export, so that importing the frame does not take drawn sides as real.
        columns["sides_lost"] = np.ones(len(segment), dtype=np.int8)
    return pd.DataFrame(columns, copy=False)
