"""The commands that return a table or a page. Each hands its arguments on as they are, and None means not given."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias

import pandas as pd

from ._agent import Agent, Spec
from ._call import execute
from ._declared import documented
from ._results import File, Report, Result


class InDatabase(Protocol):
    """A Run, or the Result of a command that stored one."""

    @property
    def stored(self) -> tuple[Path, int] | None: ...


Names: TypeAlias = str | Sequence[str]
Subjects: TypeAlias = int | str | Sequence[int | str]
Numbers: TypeAlias = float | Sequence[float]
Document: TypeAlias = File | Mapping[str, Any]
AgentSpec: TypeAlias = File | type[Agent] | Spec
Agents: TypeAlias = AgentSpec | Sequence[AgentSpec]
Stored: TypeAlias = int | str | InDatabase
Data: TypeAlias = Stored | pd.DataFrame
FitTable: TypeAlias = Literal[
    "fits",
    "estimates",
    "parameters",
    "comparison",
    "check",
    "group",
    "conditions",
    "effects",
    "draws",
    "subject-draws",
    "priors",
    "methods",
]


@documented
def list(
    what: Literal["agents", "paradigms", "data", "runs"], *, db: File | None = None, threads: int | None = None
) -> Result:
    """List the plugins, paradigms, data sets or runs."""
    return execute("list", locals())


@documented
def describe(name: AgentSpec | Document | Stored, *, db: File | None = None, threads: int | None = None) -> Result:
    """Explain an agent, a paradigm, a data set or a run."""
    return execute("describe", locals())


@documented
def analyze(
    source: Data | None = None,
    *,
    by: Names | None = None,
    phase: Names | None = None,
    compare: Data | None = None,
    data_phase: Names | None = None,
    exclude: Subjects | None = None,
    db: File | None = None,
    threads: int | None = None,
) -> Result:
    """Tabulate accuracy, effects, contrasts or margins."""
    return execute("analyze", locals())


@documented
def compare(
    run: Stored | None = None,
    *,
    to: Data,
    phase: Names | None = None,
    data_phase: Names | None = None,
    exclude: Subjects | None = None,
    db: File | None = None,
    threads: int | None = None,
) -> Result:
    """Measure how far a run lies from real data."""
    return execute("compare", locals())


@documented
def report(
    run: Stored | None = None,
    *,
    out: File | None = None,
    compare: Data | None = None,
    figures: File | None = None,
    effect: Names | None = None,
    over: Names | None = None,
    at: Names | Mapping[str, object] | None = None,
    phase: Names | None = None,
    data_phase: Names | None = None,
    exclude: Subjects | None = None,
    overwrite: bool = False,
    db: File | None = None,
    threads: int | None = None,
) -> Report:
    """A run's figures and tables as one page, which a notebook shows inline. Without `out`, no file is left."""
    arguments = dict(locals())
    with tempfile.TemporaryDirectory(prefix="relata-") as folder:
        file = Path(folder, "report.html") if out is None else out
        execute("report", arguments | {"out": file})
        return Report(file)


@documented
def export(
    source: Stored | None = None,
    *,
    out: File,
    view: Literal["trials", "margins"] | None = None,
    format: Literal["csv", "json"] | None = None,
    overwrite: bool = False,
    db: File | None = None,
    threads: int | None = None,
) -> None:
    """Write trials, margins or a shipped curve to a file."""
    execute("export", locals())


@documented
def new_agent(
    name: str, *, language: Literal["c++", "python"] | None = None, dir: File | None = None, overwrite: bool = False
) -> Result:
    """Write a small agent of your own to edit, in C++ or Python."""
    return execute("new_agent", locals())


@documented
def check_agent(spec: AgentSpec, *, timeout: float | None = None) -> Result:
    """Check that an agent keeps the rules, and time it. A failed check raises Failure, whose `result` is the table."""
    return execute("check_agent", locals())


@documented
def grade(
    agents: Agents,
    *,
    subjects: int | None = None,
    seed: int | None = None,
    battery: Document | Sequence[Document] | None = None,
    only: Names | None = None,
    report: File | None = None,
    overwrite: bool = False,
    db: File | None = None,
    threads: int | None = None,
) -> Result:
    """Find which of the field's phenomena each agent shows."""
    return execute("grade", locals())


@documented
def import_(
    files: File | pd.DataFrame | Sequence[File | pd.DataFrame],
    as_: str,
    *,
    map: Names | Mapping[str, str] | None = None,
    values: Names | Mapping[str, object] | None = None,
    order: str | Sequence[object] | None = None,
    recipe: Document | None = None,
    save_recipe: File | None = None,
    covariate: Names | None = None,
    participants: File | pd.DataFrame | None = None,
    features: File | pd.DataFrame | None = None,
    keep: Names | None = None,
    ignore: Names | None = None,
    append: bool = False,
    replace: bool = False,
    set: Names | Mapping[str, object] | None = None,
    where: Names | Mapping[str, object] | None = None,
    missing: str | Sequence[object] | None = None,
    no_feedback: Names | None = None,
    accept: Names | None = None,
    dates: str | None = None,
    rt_unit: Literal["s", "ms"] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    dry_run: bool = False,
    seed: int | None = None,
    overwrite: bool = False,
    db: File | None = None,
    threads: int | None = None,
) -> Result:
    """Bring in real subjects' trials, or a table of their accuracy. `Run(as_, db)` then opens them."""
    return execute("import_", locals())


@documented
def fetch(names: Names, *, from_: File | None = None, db: File | None = None, threads: int | None = None) -> Result:
    """Download published trials, and import them as NAME-trials. The result's `notes` say what to cite."""
    return execute("fetch", locals())


@documented
def fit(
    data: Data,
    agents: Agents,
    *,
    free: Names | None = None,
    phase: Names | None = None,
    learn: Names | None = None,
    by: Literal["subject", "group", "hierarchical"] | None = None,
    effects: Names | None = None,
    prior: Names | None = None,
    samples: int | None = None,
    reset: Literal["list", "phase", "session", "never", "condition"] | None = None,
    holdout: float | None = None,
    draws: int | None = None,
    paradigm: Document | None = None,
    cross_validate: bool = False,
    shard: str | None = None,
    shard_db: File | None = None,
    data_phase: Names | None = None,
    exclude: Subjects | None = None,
    show: FitTable | None = None,
    seed: int | None = None,
    report: File | None = None,
    overwrite: bool = False,
    db: File | None = None,
    threads: int | None = None,
) -> Result:
    """Fit agents to data. The result stands for the stored fit in `fits`, `report` and `export`."""
    return execute("fit", locals())


@documented
def fits(
    run: Stored | None = None,
    *,
    show: Literal[FitTable, "confusion", "power", "studies"] | None = None,
    db: File | None = None,
    threads: int | None = None,
) -> Result:
    """Show a stored fit or recovery again."""
    return execute("fits", locals())


@documented
def leaderboard(
    agents: Agents | None = None,
    *,
    data: Stored | Sequence[Stored] | None = None,
    shipped: bool = False,
    reset: Literal["list", "phase", "session", "never", "condition"] | None = None,
    report: File | None = None,
    curve: Names | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    db: File | None = None,
    threads: int | None = None,
) -> Result:
    """Rank agents on held-out subjects of `data`, or else on the shipped curves. `asides[0]` ranks them over all."""
    return execute("leaderboard", locals())


@documented
def recover(
    paradigm: Document,
    agents: Agents | None = None,
    *,
    free: Names | None = None,
    subjects: int | None = None,
    phase: Names | None = None,
    budget: int | None = None,
    test: Names | None = None,
    leaders: int | None = None,
    confirm: int | None = None,
    out: File | None = None,
    seed: int | None = None,
    show: Literal["parameters", "confusion", "power", "fits", "priors"] | None = None,
    shard: str | None = None,
    shard_db: File | None = None,
    report: File | None = None,
    overwrite: bool = False,
    db: File | None = None,
    threads: int | None = None,
) -> Result:
    """Test how well a protocol recovers parameters and tells agents apart, or rank the protocols of a study."""
    return execute("recover", locals())


@documented
def theory(
    *,
    by: Literal["pair", "distance", "effect", "rank", "summary", "weight", "response"] | None = None,
    items: int | Sequence[int] | None = None,
    alpha: Numbers | None = None,
    depth: int | Sequence[int] | None = None,
    relation: Literal["order", "cycle"] | None = None,
    pairs: Names | None = None,
    network: Names | None = None,
    c: Numbers | None = None,
    time: Numbers | None = None,
    beta: float | None = None,
    lapse: float | None = None,
    threads: int | None = None,
) -> Result:
    """Predict ranks, margins and effects in closed form."""
    return execute("theory", locals())


@documented
def inspect(
    paradigm: Document | None = None,
    agents: Agents | None = None,
    *,
    by: Literal["measure", "similarity", "rank", "pair", "tangent", "clusters", "unit", "distance", "effect"]
    | None = None,
    subjects: int | None = None,
    seed: int | None = None,
    untrained: bool = False,
    steps: int | None = None,
    clusters: int | None = None,
    table: File | pd.DataFrame | None = None,
    ignore: Names | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    c: Numbers | None = None,
    time: Numbers | None = None,
    beta: float | None = None,
    lapse: float | None = None,
    db: File | None = None,
    threads: int | None = None,
) -> Result:
    """Analyse an agent's representation and weights, or a table of your own."""
    return execute("inspect", locals())


@documented
def demo(
    *,
    report: File | None = None,
    quick: bool = False,
    seed: int | None = None,
    overwrite: bool = False,
    db: File | None = None,
    threads: int | None = None,
) -> Result:
    """Tell the story of Lippl et al. (2024) on one screen."""
    return execute("demo", locals())


@documented
def reproduce(
    figure: int | Sequence[int] | None = None,
    *,
    out: File,
    quick: bool = False,
    seed: int | None = None,
    overwrite: bool = False,
    threads: int | None = None,
) -> Result:
    """Redraw the figures of Lippl et al. (2024) and test their claims."""
    return execute("reproduce", locals())
