"""The default hierarchical fit to real studies of two groups. groups.stan is that of q-learning, for Stan."""

import io
import os
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from cmdstanpy import CmdStanModel
from harness import Result, relata

ITERATIONS = 150  # of Stan's warm-up, and then of its draws: the rest is extrapolated
LEAST_ESS = 400


def traces_towards_chosen(trials: pd.DataFrame, rates: dict[str, float]) -> Iterator[list[float]]:
    items, pairs, side = defaultdict(float), defaultdict(float), 0.0
    for chosen, other, chose_left in trials[["chosen", "other", "chose_left"]].itertuples(index=False):
        sign = 1 if chose_left else -1
        yield [items[chosen] - items[other], pairs[chosen, other], sign * side]
        items[chosen] += rates["item"] * (1 - items[chosen])
        items[other] += rates["item"] * (-1 - items[other])
        pairs[chosen, other] += rates["pair"] * (1 - pairs[chosen, other])
        pairs[other, chosen] = -pairs[chosen, other]
        side += rates["side"] * (sign - side)


def data_for_stan(trials: pd.DataFrame, priors: pd.DataFrame, rates: dict[str, float]) -> dict[str, object]:
    trials = trials.dropna(subset="chosen_item").reset_index()
    trials["chose_left"] = trials.chosen_item == trials.left_item
    trials["chosen"] = trials.chosen_item.astype(int)
    trials["other"] = trials.right_item.where(trials.chose_left, trials.left_item)
    subjects = [own for _, own in trials.groupby("subject", sort=False)]
    return {
        "S": len(subjects),
        "N": len(trials),
        "items": trials.chosen.max(),
        "first": [own.index[0] + 1 for own in subjects],
        "last": [own.index[-1] + 1 for own in subjects],
        "group": [2 if own.condition.iloc[0] == "up" else 1 for own in subjects],
        "chosen": trials.chosen,
        "other": trials.other,
        "reward": trials.reward.fillna(-1).astype(int),
        "traces": [row for own in subjects for row in traces_towards_chosen(own, rates)],
        **{name: priors[name] for name in ("mu_mean", "mu_sd", "spread", "effect")},
    }


def against_stan(folder: Path) -> Iterator[Result]:
    def shown(table: str) -> str:
        return relata("fits", "--show", table, "--format", "csv", folder=folder).output

    relata("export", "graham", "--out", "trials.csv", folder=folder)
    cost = relata("fit", "graham", "--agent", "q-learning", "--by", "hierarchical", "--threads", 1, folder=folder)
    rates = {kind: float(rate) for kind, rate in re.findall(r"stick_(\w+) at a rate of (0\.\d+)", shown("methods"))}
    priors = pd.read_csv(io.StringIO(shown("priors")))
    data = data_for_stan(pd.read_csv(folder / "trials.csv"), priors, rates)
    source = shutil.copy(Path(__file__).with_name("groups.stan"), folder)
    model = CmdStanModel(stan_file=source, stanc_options={"O1": True}, cpp_options={"STAN_NO_RANGE_CHECKS": True})
    start = time.perf_counter()
    fit = model.sample(data, chains=1, iter_warmup=ITERATIONS, iter_sampling=ITERATIONS, inits=0.5, seed=1)
    seconds = time.perf_counter() - start

    summary = fit.summary().filter(regex=r"^(mu|slope|log_sigma)\[", axis=0)
    drawing = fit.time[0]["sampling"]
    needed = 4 * (seconds - drawing) + drawing * LEAST_ESS / summary.ESS_bulk.min()
    measured = f"{needed / cost.seconds:.0f} times Stan ({cost.seconds:.0f} s against about {needed:.0f})"
    yield Result("The default hierarchical fit of `q-learning` to 150 people, 1 thread", measured, "600 s")
    draws = pd.read_csv(io.StringIO(shown("draws")))[[f"{name}_mu" for name in priors.parameter]]
    gaps = np.abs(fit.stan_variable("mu").mean(axis=0) - draws.mean()) / draws.std()
    yield Result("The largest gap between its means and Stan's", f"{gaps.max():.2f} posterior SDs", "0.5")


def fit_time(data: str, agent: str, folder: Path) -> Result:
    cost = relata("fit", data, "--agent", agent, "--by", "hierarchical", "--threads", 2, folder=folder)
    return Result(f"That of `{agent}` to `{data}`, 2 threads", f"{cost.seconds:.0f} s", "300 s")


def results() -> Iterator[Result]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        if published := os.environ.get("RELATA_TEST_DATA"):
            files = sorted((Path(published).resolve() / "graham2025-raw").iterdir())
            relata("import", *files, "--as", "graham", "--recipe", "graham2025-human", folder=folder)
            yield from against_stan(folder)
            yield from (fit_time("graham", agent, folder) for agent in ("asymmetric", "adaptive"))
        yield fit_time("cavanagh2019-human-trials", "q-learning:loss_rate=0..1", folder)
