"""The peers' explainers, set up as their users would. Each is imported only when it is used.

The two SHAP peers get the bare estimator and rows that are already encoded, so their times leave out the
preprocessing that ours include.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.workloads import Workload
from bot.arrays import Floats
from bot.product.features import Applicant


def encoded(workload: Workload, frame: pd.DataFrame) -> Floats:
    return workload.pipeline[:-1].transform(frame.astype(object).fillna(np.nan).infer_objects())


def shap_explainer(workload: Workload, baseline: pd.DataFrame) -> Callable[[Floats], Any]:
    """`shap`'s interventional TreeExplainer, for encoded rows."""
    import shap

    rows = encoded(workload, baseline)
    masker = shap.maskers.Independent(rows, max_samples=len(rows))
    explainer = shap.TreeExplainer(workload.pipeline[-1], masker, feature_perturbation="interventional")
    return lambda applicants: explainer.shap_values(applicants, check_additivity=False)


def woodelf_explainer(workload: Workload, baseline: pd.DataFrame) -> Callable[[Floats], Any]:
    """`woodelf-explainer`, for encoded rows."""
    from woodelf import WoodelfExplainer

    explainer = WoodelfExplainer(workload.pipeline[-1], _named(encoded(workload, baseline)))
    return lambda applicants: explainer.shap_values(_named(applicants), verbose=False)


def _named(rows: Floats) -> pd.DataFrame:
    return pd.DataFrame(rows).add_prefix("x")


def lime_explainer(
    workload: Workload, *, seed: int = 0
) -> Callable[[Applicant], tuple[dict[str, float], float]]:
    """`lime` at its defaults, giving weights and fit. It takes no missing values, so they are filled."""
    from lime.lime_tabular import LimeTabularExplainer

    train = workload.train
    names = list(train)
    levels = {
        name: pd.Index(column.dropna().unique())
        for name, column in train.select_dtypes(exclude="number").items()
    }
    usual = {name: column.mode()[0] if name in levels else column.median() for name, column in train.items()}

    def coded(applicant: Applicant) -> list[float]:
        filled = {name: usual[name] if pd.isna(applicant[name]) else applicant[name] for name in names}
        return [levels[name].get_loc(value) if name in levels else value for name, value in filled.items()]

    def probabilities(rows: Floats) -> Floats:
        columns = dict(zip(names, rows.T, strict=True))
        columns |= {name: values.take(columns[name].astype(int)) for name, values in levels.items()}
        return workload.pipeline.predict_proba(pd.DataFrame(columns))

    rows = np.array([coded(applicant) for applicant in train.to_dict("records")], dtype=float)
    explainer = LimeTabularExplainer(
        rows, categorical_features=list(map(names.index, levels)), random_state=seed
    )

    def explain(applicant: Applicant) -> tuple[dict[str, float], float]:
        found = explainer.explain_instance(np.array(coded(applicant), dtype=float), probabilities)
        return {names[column]: weight for column, weight in found.local_exp[1]}, found.score

    return explain
