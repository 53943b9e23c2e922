"""A spec read over a small made-up table, with no model."""

import numpy as np

from bot.product.columns import Column, Source
from bot.product.read_spec import parse_toml, read_spec

SOURCE = Source(
    (
        Column(
            "income",
            step=5.0,
            scale=40.0,
            inferred={
                "role": "income",
                "better": "higher",
                "label": {"en": "income", "hinglish": "aamdani"},
                "step": {"en": "Earn {change} more."},
            },
        ),
        Column("loan amount", takes_missing=False),
        Column("score", inferred={"special": [{"value": -9, "label": {"en": "no record"}}]}),
        Column("job", ("fixed", "partime")),
        Column("owner", (False, True)),
        Column("term", (36, 60)),
    ),
    unused=("sex",),
)
ROWS = np.array([[100, 500, 700, 0, 0, 0], [200, 900, -9, 1, 1, 1], [np.nan, 100, 650, 0, 1, 0]])


def read(text=""):
    return read_spec(parse_toml(text), SOURCE, ROWS)[0]
