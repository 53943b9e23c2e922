"""Trains the intent classifier on the corpus. Run `python -m bot.understand.training` after any edit."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from bot.languages import languages
from bot.product.features import Feature, Level
from bot.product.schema import Schema
from bot.understand.classifier import WEIGHT_STEP, Classifier, compiled_path
from bot.understand.corpus import CUES, LABELS, Pattern, corpus_files, read_patterns
from bot.understand.features import Features, features_of, is_anchored
from bot.understand.lexicon import lexicon
from bot.understand.parsing import Parser

# A product with no words of its own, so that only the phrases under locales/ are learnt.
_KINDS_OF_WORK = tuple(map(Level, ("salaried", "government", "self_employed", "contract")))
_ANY_PRODUCT = Schema(
    (
        Feature("employment", categories=_KINDS_OF_WORK, role="employment"),
        Feature("score", special=(Level(-1, "no_history"),), role="credit_score"),
    )
)
# How often each label is said in answer to a question, and not after the decision.
_ASKED = {
    "provide": 0.75,
    "dont_know": 0.8,
    "why_ask": 0.8,
    "what_if": 0.1,
    "limit": 0.1,
    "lock": 0.1,
    "unlock": 0.1,
}
_USUALLY_ASKED = 0.3
_NO_STORY = ("yes", "no", "aside", "social", "out_of_scope")
_NEEDS_A_SUBJECT = ("provide", "what_if", "limit", "lock", "unlock", "how_much", "effect", "define")
_SLACK = 0.25  # The C of the support vector machine.
_COPIES, _DROPPED = 2, 0.4  # Each lesson is repeated without this share of its features.
_SMALLEST_WEIGHT = 3  # In steps. A feature with no larger weight is dropped.


@dataclass(frozen=True)
class Example:
    text: str
    plain: str  # With no slip put in: a slip that joined the vocabulary would never be mended.
    asked: bool
    pattern: Pattern


def source_digest() -> str:
    """Changes whenever the corpus, the phrases or the number words do."""
    files = [file for files in corpus_files() for file in files]
    for name in ("phrases.toml", "numbers.toml"):
        files += [file for language in languages().values() for file in language.folder.glob(name)]
    return hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()


def examples_of(patterns: Sequence[Pattern], random: Random) -> Iterator[Example]:
    """Each pattern plain, and then with courtesies, stories, typos and no punctuation."""
    asides = [pattern for pattern in patterns if pattern.label == "aside"]
    for pattern in patterns:
        for turn in range(pattern.share):
            plain = pattern.spin(random)
            if turn and asides and pattern.label not in _NO_STORY and random.random() < 0.12:
                plain = " ".join(random.sample([plain, random.choice(asides).spin(random)], 2))
            plain = _with_courtesies(plain, pattern, random) if turn else plain
            text = _roughened(plain, random) if turn else plain
            asked = random.random() < _ASKED.get(pattern.label, _USUALLY_ASKED)
            yield Example(text, plain, asked, pattern)


def _with_courtesies(text: str, pattern: Pattern, random: Random) -> str:
    before, after = (
        f"{{@{name}}}" if name in pattern.lists and random.random() < 0.25 else ""
        for name in ("before", "after")
    )
    return Pattern(f"{before} {text} {after}", "", (), pattern.lists).spin(random)


def _roughened(text: str, random: Random) -> str:
    words = text.split()
    at = random.randrange(len(words) or 1)
    if words and len(words[at]) > 4 and words[at].isalpha() and random.random() < 0.25:
        slip = random.randrange(1, len(words[at]))
        words[at] = words[at][:slip] + words[at][slip + 1 :]
    text = " ".join(words)
    return text.replace("?", "") if random.random() < 0.6 else text


def vocabulary_of(examples: Sequence[Example]) -> tuple[str, ...]:
    """The words of the patterns about the loan, commonest first.

    Those of only one pattern are left out, so that training meets unknown words as the chat will.
    """
    used = {
        (word, example.pattern.text)
        for example in examples
        if example.pattern.label != "out_of_scope"
        for word in lexicon().phrase(example.plain)
    }
    return tuple(word for word, count in Counter(sorted(word for word, _ in used)).most_common() if count > 1)


def train(corpora: Sequence[Sequence[Pattern]]) -> Classifier:
    random = Random(0)
    spun = [list(examples_of(patterns, random)) for patterns in corpora if patterns]
    vocabulary = vocabulary_of([example for examples in spun for example in examples])
    parser = Parser(_ANY_PRODUCT, vocabulary)
    lessons = [lesson for examples in spun for lesson in _lessons(examples, parser, random)]
    hashes, matrix = _matrix([features for features, _ in lessons])
    taught = {name for _, names in lessons for name in names}
    labels, cues = (tuple(name for name in names if name in taught) for names in (LABELS, CUES))
    targets = ([name in names for _, names in lessons] * (1 + _COPIES) for name in labels + cues)
    fitted = np.array([_fit(matrix, target) for target in targets]).T
    weights = np.clip(np.rint(fitted[:-1] / WEIGHT_STEP), -127, 127).astype(np.int8)
    weights[np.abs(weights) < _SMALLEST_WEIGHT] = 0
    kept = weights.any(axis=1)
    rows, columns = weights.nonzero()
    starts = np.append(0, np.count_nonzero(weights[kept], axis=1).cumsum()).astype(np.int32)
    sparse = starts, columns.astype(np.uint8), weights[rows, columns]
    return Classifier(labels, cues, hashes[kept], *sparse, fitted[-1], vocabulary, source_digest())


def _lessons(
    examples: Sequence[Example], parser: Parser, random: Random
) -> Iterator[tuple[Features, tuple[str, ...]]]:
    """Each example's features and names, with others made from them that show where its label ends."""
    parsed = [(parser.parse(example.text, None).items, example) for example in examples]
    strange = [item for items, _ in parsed for item in items if item.ideas == ("unknown",)]
    requests = [pair for pair in parsed if pair[1].pattern.label not in (*_NO_STORY, "provide")]
    for items, example in parsed:
        names, chance = example.pattern.names, random.random()
        yield features_of(items, asked=example.asked), names
        if chance < 0.15 and len(items) > 3:  # In a dialect the small words are strange, and the ideas stay.
            spoken = [
                random.choice(strange)
                if item.word.isalpha() and not item.ideas and random.random() < 0.5
                else item
                for item in items
            ]
            yield features_of(spoken, asked=example.asked), names
        elif chance < 0.33 and example.pattern.label not in _NO_STORY:  # Two requests have both labels.
            second, other = random.choice(requests)
            yield features_of(items + second, asked=False), names + other.pattern.names
        elif chance > 0.6 and example.pattern.label in _NEEDS_A_SUBJECT and is_anchored(items):
            # The same words about some other thing are out of scope.
            swapped = [
                random.choice(strange) if {"field", "term"} & {*item.ideas} else item for item in items
            ]
            if not is_anchored(swapped):
                yield features_of(swapped, asked=False), ("out_of_scope",)


def _matrix(rows: Sequence[Features]) -> tuple[Any, Any]:
    """The lessons, and then copies with gaps, since a new voice shares only some words with the corpus."""
    from scipy.sparse import csr_matrix, vstack
    from sklearn.preprocessing import normalize

    found = np.fromiter((key for row in rows for key in row), np.uint32)
    values = np.fromiter((value for row in rows for value in row.values()), np.float64)
    hashes, columns, counts = np.unique(found, return_inverse=True, return_counts=True)
    matrix = normalize(csr_matrix((values, columns, np.cumsum([0, *map(len, rows)]))))
    copies = [matrix[:, counts > 1] for _ in range(1 + _COPIES)]
    random = np.random.default_rng(0)
    for copy in copies[1:]:
        copy.data *= random.random(copy.nnz) > _DROPPED
        copy.eliminate_zeros()
        normalize(copy, copy=False)
    return hashes[counts > 1], vstack(copies, format="csr")


def _fit(matrix: Any, target: Sequence[bool]) -> Any:
    from sklearn.svm import LinearSVC

    model = LinearSVC(C=_SLACK, class_weight={True: 2, False: 1}, dual=True, tol=0.05, random_state=0)
    model.fit(matrix, target)
    return np.append(model.coef_[0], model.intercept_)


if __name__ == "__main__":
    train([list(read_patterns(files)) for files in corpus_files()]).save(compiled_path())
