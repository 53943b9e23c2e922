"""Scores the reader on labelled sentences, and times it.

python -m benchmarks.understanding [FILE...] [--failures] [--product DIR]
"""

import argparse
import json
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bot.product.store import load
from bot.understand.meaning import Meaning
from bot.understand.reader import Reader

Labelled = Mapping[str, Any]

# Model-written and model-labelled, without sight of the parser. Tuning on them would spoil the figure.
UNSEEN = Path(__file__).with_name("unseen-sentences.jsonl")


def same(found: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    """Equal, but for the rounding of a figure such as a twelfth of 5 lakh."""

    def close(one: Any, other: Any) -> bool:
        numbers = isinstance(one, int | float) and isinstance(other, int | float)
        return abs(one - other) <= (0.5 if abs(other) >= 20 else 0.005) if numbers else one == other

    return found.keys() == wanted.keys() and all(close(found[name], wanted[name]) for name in found)


def is_right(meaning: Meaning, line: Labelled) -> bool:
    if line.get("unclear"):
        return not (meaning.values or meaning.deltas or meaning.ratios)
    return (
        not meaning.unclear
        and set(meaning.intents) == set(line["intents"])
        and all(same(getattr(meaning, part), line.get(part, {})) for part in ("values", "deltas", "ratios"))
        and set(meaning.fields) == set(line.get("fields", meaning.fields))
        and meaning.bounds == line.get("bounds", meaning.bounds)
    )


def is_misread(meaning: Meaning, line: Labelled) -> bool:
    """Whether a fact or a limit would be stored that is not the labelled one. A what-if stores nothing."""
    for name in meaning.stated | meaning.bounds.keys():
        part = next(part for part in ("values", "deltas", "ratios") if name in getattr(meaning, part))
        wanted = {name: line[part][name]} if name in line.get(part, {}) else {}
        if not same({name: getattr(meaning, part)[name]}, wanted):
            return True
        if meaning.bounds.get(name) != line.get("bounds", {}).get(name):
            return True
        if name in meaning.stated and "provide" not in line["intents"]:
            return True
    return False


def describe(meaning: Meaning, line: Labelled) -> str:
    parts = ("intents", "values", "deltas", "ratios", "bounds", "fields", "unclear")
    wanted = {part: line[part] for part in parts if line.get(part)}
    found = {part: getattr(meaning, part) for part in (*parts[:-1], "doubts") if getattr(meaning, part)}
    verdict = "MISREAD" if is_misread(meaning, line) else "wrong"
    return f"{verdict} [{line.get('asking')}] {line['text']}\n    wanted {wanted}\n    found  {found}"


def score(files: Sequence[Path], *, folder: Path | None = None, list_failures: bool = False) -> None:
    product = load(folder)
    started = time.process_time()
    reader = Reader(product)
    print(f"Ready in {1000 * (time.process_time() - started):.0f} ms\n")
    print("| file | language | lines | right | misread | ms a message, median | 99th percentile |")
    print("|---|---|---|---|---|---|---|")
    failures: list[str] = []
    for file in files:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        times: dict[str, list[float]] = defaultdict(list)
        for line in map(json.loads, filter(str.strip, file.read_text("utf-8").splitlines())):
            started = time.process_time()
            meaning = reader.read(line["text"], asking=line.get("asking"))
            taken = 1000 * (time.process_time() - started)
            right, misread = is_right(meaning, line), is_misread(meaning, line)
            for language in (line["lang"], "all"):
                counts[language].update(lines=1, right=right, misread=misread)
                times[language].append(taken)
            failures += [] if right else [describe(meaning, line)]
        for language, count in sorted(counts.items()):
            lines, slowest = count["lines"], sorted(times[language])[99 * count["lines"] // 100]
            shares = f"{count['right'] / lines:.1%} | {count['misread'] / lines:.1%}"
            middle = statistics.median(times[language])
            print(f"| {file.name} | {language} | {lines} | {shares} | {middle:.2f} | {slowest:.2f} |")
    if list_failures:
        print("", *failures, sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[UNSEEN], help="a labelled sentence a line")
    parser.add_argument("--product", type=Path, help="a product folder; without it, the demo")
    parser.add_argument("--failures", action="store_true", help="list every line that is not right")
    given = parser.parse_args()
    score(given.files, folder=given.product, list_failures=given.failures)
