"""`treecf` and `dice-ml`, given as much of a workload's actions as each can take.

Whatever a peer needs for one applicant is made ahead of the call that is timed.
"""

import io
import signal
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.workloads import Workload
from bot.product.features import Applicant, Value
from bot.recourse.problem import pose
from bot.recourse.results import NO_CONSTRAINTS

PATIENCE = 8.0  # Seconds, after which a peer counts as hung.
CANNOT_TAKE = {
    "treecf": "a category's moves (frozen instead), and `max_changes` in its search for one plan",
    "dice-ml": "steps, costs, `max_changes`, and missing values (filled with the pipeline's own medians)",
}


class Hang(BaseException):
    """Not an Exception, so that a peer cannot swallow it."""


@contextmanager
def _quiet_and_limited() -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise Hang

    before = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, PATIENCE)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
        ):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def _permitted(workload: Workload, applicant: Applicant) -> dict[str, list[Any]]:
    """For each feature that can move, its lowest and highest value, or its categories."""
    schema = workload.product.schema
    moves = pose(workload.product, schema.encode(applicant), NO_CONSTRAINTS).moves
    permitted = {}
    for column in moves.columns:
        feature = schema.features[column]
        if feature.is_category:
            present = applicant[feature.name]
            permitted[feature.name] = [present, *feature.action.moves[present]]
        else:
            permitted[feature.name] = [float(end[column]) for end in moves.extent]
    return permitted


class Dice:
    """The random method. `prepared(applicant)()` gives each plan's changes, or None if it hung."""

    def __init__(self, workload: Workload) -> None:
        import dice_ml

        self._workload, train = workload, workload.train
        self._numbers = list(train.select_dtypes("number"))
        self._fill = train.mode().iloc[0].to_dict() | train[self._numbers].median().to_dict()
        known = self._filled(train).assign(outcome=workload.pipeline.predict(train))
        data = dice_ml.Data(dataframe=known, continuous_features=self._numbers, outcome_name="outcome")
        self._dice = dice_ml.Dice(
            data, dice_ml.Model(model=workload.pipeline, backend="sklearn"), method="random"
        )

    def _filled(self, frame: pd.DataFrame) -> pd.DataFrame:
        kinds = {name: float if name in self._numbers else object for name in frame}
        return frame.astype(kinds).fillna(self._fill)

    def prepared(self, applicant: Applicant, count: int = 3) -> Callable[[], list[dict[str, Value]] | None]:
        from raiutils.exceptions import UserConfigValidationException

        query, permitted = self._filled(pd.DataFrame([applicant])), _permitted(self._workload, applicant)

        def plans() -> list[dict[str, Value]] | None:
            try:
                with _quiet_and_limited():
                    found = self._dice.generate_counterfactuals(
                        query, count, desired_class=1, features_to_vary=list(permitted),
                        permitted_range=permitted, random_seed=0,
                    )  # fmt: skip
            except Hang:
                return None
            except UserConfigValidationException:  # Its way of saying that it found none.
                return []
            rows = found.cf_examples_list[0].final_cfs_df.to_dict("records")
            return [{name: row[name] for name in query if row[name] != query[name].iloc[0]} for row in rows]

        return plans if permitted else list


class Treecf:
    """For one applicant, on the pipeline's encoded columns, with the same ranges, steps and costs."""

    def __init__(self, workload: Workload, applicant: Applicant) -> None:
        import treecf

        schema, (preprocessing, estimator) = workload.product.schema, workload.pipeline
        _, numbers, names = preprocessing.transformers_[0]
        scaler, permitted = numbers[-1], _permitted(workload, applicant)
        frame = pd.DataFrame([applicant]).astype(dict.fromkeys(names, float))
        self._row = preprocessing.transform(frame.fillna(np.nan))[0]
        threshold = workload.product.spec.threshold
        constraints, steps, scales = [], {}, np.ones(len(self._row))
        for column in range(len(self._row)):
            if column >= len(names) or names[column] not in permitted:
                constraints.append(treecf.Freeze(f"f{column}"))
                continue
            action, mean, spread = schema[names[column]].action, scaler.mean_[column], scaler.scale_[column]
            low, high = (np.array(permitted[names[column]]) - mean) / spread
            constraints.append(treecf.Range(f"f{column}", low - 1e-9, high + 1e-9))
            steps[f"f{column}"] = treecf.Grid(action.step / spread, -mean / spread)
            scales[column] = action.scale / spread
        self._explainer = treecf.Explainer(
            estimator, normalizers=scales, constraints=constraints, value_policy=steps
        )
        self._target = treecf.Target.raw(op=">=", value=workload.product.model.output_at(threshold))
        self._most_changes = workload.product.spec.recourse.max_changes

    def one(self) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return self._explainer.explain(
                self._row, self._target, backend="exact", warm_start=False, time_budget_s=PATIENCE
            )

    def three(self) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return self._explainer.explain_diverse(
                self._row, self._target, k=3, max_levers=self._most_changes, total_budget_s=PATIENCE
            )
