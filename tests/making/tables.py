"""Tables to make products from."""

from functools import cache

import numpy as np
import pandas as pd

from bot.making.train import train


def applications(rows=600):
    """Made-up applications. Income helps and the loan hurts; so, unlawfully, does one gender."""
    random = np.random.default_rng(3)
    frame = pd.DataFrame(
        {
            "Application No": [f"A{number:04}" for number in range(rows)],
            "Gender": random.choice(["F", "M"], rows),
            "age": random.integers(21, 60, rows),
            "dependents": random.integers(0, 4, rows),
            "Monthly Income": random.lognormal(10.5, 0.4, rows).round(-2),
            "loan_amount": random.integers(5, 90, rows) * 10_000,
            "years_in_job": random.integers(0, 15, rows),
            "late_payments": np.where(random.random(rows) < 0.05, 98, random.poisson(0.7, rows)),
            "job_type": random.choice(["fixed", "contract"], rows),
            "x7": random.normal(size=rows),
        }
    )
    frame["loan_to_income"] = (frame["loan_amount"] / frame["Monthly Income"] / 12).round(2)
    score = 2.5 - 2 * frame["loan_to_income"] + 0.1 * frame["years_in_job"] - frame["late_payments"] % 98
    score += frame["Gender"].eq("M") * 0.5 + random.logistic(size=rows)
    return frame.assign(status=np.where(score > 0, "approved", "denied"))


@cache
def trained(family="logistic"):
    return train(applications(), target="status", good="approved", family=family)
