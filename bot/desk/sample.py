"""Made-up cases for trying the desk on the demo."""

from itertools import cycle, islice, product
from pathlib import Path

import numpy as np

from bot.errors import KyunError
from bot.files import write_private
from bot.making.demo_applicants import simulate
from bot.product.decision import approves
from bot.product.frames import encode_frame
from bot.product.store import load

_FRUITS = (
    "Mango",
    "Guava",
    "Jamun",
    "Lychee",
    "Papaya",
    "Chikoo",
    "Amla",
    "Coconut",
    "Banana",
    "Lime",
    "Fig",
)
_BIRDS = ("Peacock", "Myna", "Koel", "Bulbul", "Hornbill", "Parakeet", "Sparrow", "Crane", "Kite", "Heron")
_OVERRULED_EVERY = 25  # As if an underwriter had, so that there are decisions that the model does not give.


def write_sample(path: Path, count: int) -> None:
    if path.exists() or path.suffix.lower() != ".csv":
        raise KyunError(f"Sample cases go in a new .csv file, which {path} is not. Give another path.")
    demo = load()
    cases = simulate(count, seed=count).drop(columns="approved")
    numbers = np.arange(1, count + 1)
    approved = approves(demo, encode_frame(demo.schema, cases)) ^ (numbers % _OVERRULED_EVERY == 0)
    names = islice(cycle(product(_FRUITS, _BIRDS)), count)
    cases.insert(0, "id", [f"S-{number:04}" for number in numbers])
    cases.insert(1, "name", [f"Sample {fruit} {bird}" for fruit, bird in names])
    cases.insert(2, "language", np.where(numbers % 3, "English", "Hinglish"))
    cases.insert(3, "decision", np.where(approved, "approved", "denied"))
    write_private(path, cases.to_csv(index=False, float_format="%.0f"))
