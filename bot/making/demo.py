"""Rebuilds the bundled demo from its product.toml and the simulation: `python -m bot.making.demo`."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.making.demo_applicants import simulate
from bot.making.train import train
from bot.product.folder import SPEC
from bot.product.product import Product
from bot.product.store import DEMO, save

SEED = 2027
APPLICATIONS = 40_000
REFERENCE_ROWS = 3_000

# Age meets only a rule. EMIs, tenure and a co-applicant's income count through FOIR.
SCORED = (
    "employment", "months_in_job", "monthly_income", "savings", "cibil_score", "card_utilisation",
    "late_payments", "enquiries", "loan_amount", "foir",
)  # fmt: skip
_BOOSTING = {
    "max_iter": 150,
    "max_depth": 4,
    "learning_rate": 0.1,
    "min_samples_leaf": 80,
    "early_stopping": False,
}


def build() -> Product:
    applications = simulate(APPLICATIONS, seed=SEED)
    trained = train(
        applications, target="approved", good=True, spec=DEMO / SPEC, reads=SCORED, settings=_BOOSTING
    )
    return replace(trained.product, reference=trained.product.reference[:REFERENCE_ROWS])


def rebuild() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "demo")
        save(build(), folder)
        # Copied and not moved: a saved product is private to its owner, and the demo is for everyone.
        for file in folder.iterdir():
            (DEMO / file.name).write_bytes(file.read_bytes())


if __name__ == "__main__":
    rebuild()
