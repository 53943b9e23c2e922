"""Where a line speaks of a product's fields, its categories and its special codes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import get_args

from bot.product.features import Category, Feature, Role, Synonyms, Text, Value
from bot.product.schema import Schema
from bot.understand.lexicon import Lexicon, Phrase, Phrases
from bot.understand.tokens import Gap, Line

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DECOY = "other"  # The role of things that people give figures for and no product asks, such as a price.
_HAVE_KINDS = ("employment", "credit_score")  # The roles whose categories locales/ has words for.
# Words with these marks do not tell one field or category from another.
_GRAMMAR = frozenset(
    ["yes", "no", "not", "filler", "is", "of", "to", "or", "over", "since", "last", "years", "months", "days",
     "percent", "numbered", "also_word", "up", "below", "in_after", "self", "until", "at_most", "given"]
)  # fmt: skip


class Strength(IntEnum):
    WEAK = 1  # "loan"
    HINT = 2  # "borrow"
    NAME = 3  # "loan amount"


_TIERS = {"names": Strength.NAME, "hints": Strength.HINT, "weak": Strength.WEAK}


@dataclass(frozen=True)
class Subject:
    field: str | None  # None for something that this product does not ask.
    role: str | None
    strength: Strength
    value: Value = None  # What the phrase itself says of the field: "salaried", "debt free".
    rank: int = 0  # Among categories named together, the highest wins.


@dataclass(frozen=True)
class Mention(Subject):
    start: int = 0
    end: int = 0


class Subjects:
    def __init__(self, schema: Schema, lexicon: Lexicon) -> None:
        self._schema = schema
        self._lexicon = lexicon
        general = list(self._role_phrases())
        # "Loan" is still a weak word for the amount where a spec lists it as a synonym.
        graded = {(phrase, subject.field) for phrase, subject in general}
        own = [
            (phrase, subject)
            for phrase, subject in self._own_phrases()
            if subject.value is not None or (phrase, subject.field) not in graded
        ]
        # The lender's own name for a field outranks the same words said of a role.
        claimed = {
            phrase for phrase, subject in own if subject.strength == Strength.NAME and subject.value is None
        }
        self.phrases = Phrases([*own, *(entry for entry in general if entry[0] not in claimed)])

    def find(self, line: Line, asking: Feature | None) -> list[Mention]:
        found = [
            Mention(**vars(subject), start=start, end=end)
            for start, end, subjects in self.phrases.find(line.words())
            if all(token.gap < Gap.PAUSE for token in line[start + 1 : end])
            for subject in subjects
        ]
        partner = self._schema.with_role("co_applicant_income")
        asked = asking is not None and asking is partner
        return [
            replace(mention, field=partner.name if partner else None, role="co_applicant_income")
            if mention.role == "income" and is_anothers(line, mention.start, mention.end, unnamed=asked)
            else mention
            for mention in found
        ]

    def _own_phrases(self) -> Iterator[tuple[Phrase, Subject]]:
        names = {
            feature.name: self._phrases(feature.name, feature.wording.label, feature.wording.synonyms)
            for feature in self._schema
        }
        shared = Counter(part for phrases in names.values() for part in self._parts(phrases))
        for feature in self._schema:
            for phrase in names[feature.name]:
                yield phrase, Subject(feature.name, feature.role, Strength.NAME)
            if feature.role is None:
                for part in self._parts(names[feature.name]):
                    if shared[part] == 1:
                        yield part, Subject(feature.name, None, Strength.HINT)
            yield from self._level_phrases(feature)

    def _level_phrases(self, feature: Feature) -> Iterator[tuple[Phrase, Subject]]:
        names = {
            level.name or level.value: self._phrases(level.name or level.value, level.label, level.synonyms)
            for level in (*feature.categories, *feature.special)
        }
        shared = Counter(part for phrases in names.values() for part in self._parts(phrases))
        kinds = dict(self._lexicon.listed("levels", "ranks")) if feature.role in _HAVE_KINDS else {}
        ranks = list(dict.fromkeys(kinds.values()))
        for value, phrases in names.items():
            found = {part: Strength.WEAK for part in self._parts(phrases) if shared[part] == 1}
            kind = next((kinds[phrase] for phrase in phrases if phrase in kinds), None)
            # "Rent" or "yes" is a category only where the field is asked or named.
            found |= {phrase: Strength.HINT for phrase in phrases if any(map(self._is_telling, phrase))}
            if kind:
                found = dict.fromkeys(phrases, Strength.HINT)
                found |= {phrase: _TIERS[tier] for phrase, tier in self._lexicon.listed("levels", kind)}
            for phrase, strength in found.items():
                yield (
                    phrase,
                    Subject(feature.name, feature.role, strength, value, ranks.index(kind) if kind else 0),
                )

    def _role_phrases(self) -> Iterator[tuple[Phrase, Subject]]:
        for role in (*get_args(Role), _DECOY):
            field = next((feature.name for feature in self._schema if feature.role == role), None)
            subjects = {tier: Subject(field, role, strength) for tier, strength in _TIERS.items()}
            subjects["none"] = Subject(field, role, Strength.NAME, 0)
            subjects["full"] = Subject(
                field, role, Strength.WEAK, 1 if field and self._schema[field].unit == "ratio" else 100
            )
            subjects["none_if_asked"] = Subject(field, role, Strength.WEAK, 0)
            yield from ((phrase, subjects[tier]) for phrase, tier in self._lexicon.listed("roles", role))

    def _phrases(self, name: Category, label: Text, synonyms: Synonyms) -> list[Phrase]:
        texts = [_CAMEL_CASE.sub(" ", name), name] if isinstance(name, str) else []
        texts += label.values()
        texts += [word for words in synonyms.values() for word in words]
        return list(dict.fromkeys(filter(None, map(self._lexicon.phrase, texts))))

    def _parts(self, phrases: Iterable[Phrase]) -> list[Phrase]:
        """The runs of one to three words by which a long name may be shortened."""
        runs = (
            phrase[start : start + size]
            for phrase in phrases
            for size in (1, 2, 3)
            for start in range(len(phrase) - size + 1)
        )
        return list(
            dict.fromkeys(run for run in runs if any(map(self._is_telling, run)) and not run[0].isdigit())
        )

    def _is_telling(self, word: str) -> bool:
        marks = self._lexicon.marks.tags.get((word,), ())
        common = any(word in words for words in self._lexicon.common_words.values())
        return len(word) > 1 and word.isalpha() and not common and _GRAMMAR.isdisjoint(marks)


def is_anothers(line: Line, start: int, end: int, *, reach: int = 10, unnamed: bool = False) -> bool:
    """Whether the nearest person named is a relative, and not the applicant; `unnamed` where none is."""
    if line.followed(end, "of") and line.followed(end + 1, "relative", reach=2):
        return True
    for at in range(start, max(start - reach, -1), -1):
        if line.marked(at, "relative"):
            earlier = any(token.gap == Gap.STOP for token in line[at + 1 : start + 1])
            if earlier and not line.within(
                at, start, "then"
            ):  # Only a what-if is finished in the next sentence.
                break
            return not line.followed(at + 1, "beside", reach=2) or line.followed(at + 1, "who", reach=5)
        if line.marked(at, "self") and not line.preceded(at, "with") and not line.followed(at + 1, "with"):
            return False
        if line.marked(at, "third_person") and (unnamed or line.within(at - 12, at, "relative")):
            return True
    return unnamed
