"""Where a line speaks of a product's fields, its categories and its special codes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import get_args

from bot.product.features import Feature, Level, Role, Synonyms, Text, Value
from bot.product.schema import Schema
from bot.understand.lexicon import Lexicon, Phrase, Phrases
from bot.understand.tokens import Gap, Line

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DECOY = "other"  # The role of things that people give figures for and no product asks, such as a price.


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
        own = dict.fromkeys(self._own_phrases())
        # The lender's own name for a field outranks the same words said of a role.
        claimed = {phrase for phrase, subject in own if subject.strength == Strength.NAME}
        general = [entry for entry in self._role_phrases() if entry[0] not in claimed or entry[1].field]
        self.phrases = Phrases([*own, *general])

    def find(self, line: Line, asking: Feature | None) -> list[Mention]:
        found = [
            Mention(**vars(subject), start=start, end=end)
            for start, end, subjects in self.phrases.find(line.words())
            if all(token.gap < Gap.PAUSE for token in line[start + 1 : end])
            for subject in subjects
        ]
        partner = self._schema.with_role("co_applicant_income")
        return [
            replace(mention, field=partner and partner.name, role="co_applicant_income")
            if mention.role == "income" and is_anothers(line, mention, asking)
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
            for level in (*feature.categories, *feature.special):
                yield from self._level_phrases(feature, level)

    def _level_phrases(self, feature: Feature, level: Level) -> Iterator[tuple[Phrase, Subject]]:
        value = level.value if level.name is None else level.name
        names = self._phrases(value if isinstance(value, str) else "", level.label, level.synonyms)
        kinds = list(dict.fromkeys(kind for _, kind in self._lexicon.listed("levels", "ranks")))
        known = {phrase: kind for phrase, kind in self._lexicon.listed("levels", "ranks")}
        kind = next((known[phrase] for phrase in names if phrase in known), None)
        if kind is None or feature.role not in ("employment", "credit_score"):
            # "Fixed" or "rent" is a category only where the field is asked or named.
            yield from ((name, Subject(feature.name, feature.role, Strength.HINT, value)) for name in names)
            return
        general = {phrase: _TIERS[tier] for phrase, tier in self._lexicon.listed("levels", kind)}
        for phrase, strength in (dict.fromkeys(names, Strength.NAME) | general).items():
            yield phrase, Subject(feature.name, feature.role, strength, value, kinds.index(kind))

    def _role_phrases(self) -> Iterator[tuple[Phrase, Subject]]:
        for role in (*get_args(Role), _DECOY):
            field = next((feature.name for feature in self._schema if feature.role == role), None)
            subjects = {tier: Subject(field, role, strength) for tier, strength in _TIERS.items()}
            subjects["none"] = Subject(field, role, Strength.NAME, 0)
            subjects["none_if_asked"] = Subject(field, role, Strength.WEAK, 0)
            yield from ((phrase, subjects[tier]) for phrase, tier in self._lexicon.listed("roles", role))

    def _phrases(self, name: str, label: Text, synonyms: Synonyms) -> list[Phrase]:
        texts = [_CAMEL_CASE.sub(" ", name), name, *label.values()]
        texts += [word for words in synonyms.values() for word in words]
        return list(dict.fromkeys(filter(None, map(self._lexicon.phrase, texts))))

    def _parts(self, phrases: Iterable[Phrase]) -> list[Phrase]:
        """The runs of one to three words by which a long name may be shortened."""
        lexicon = self._lexicon

        def telling(word: str) -> bool:
            common = any(word in words for words in lexicon.common_words.values())
            return len(word) > 2 and not common and (word,) not in lexicon.marks.tags

        runs = (
            phrase[start : start + size]
            for phrase in phrases
            for size in (1, 2, 3)
            for start in range(len(phrase) - size + 1)
        )
        return list(dict.fromkeys(run for run in runs if any(map(telling, run)) and not run[0].isdigit()))


def is_anothers(line: Line, mention: Mention, asking: Feature | None) -> bool:
    """Whether the nearest person named is a relative or co-applicant, and not the applicant."""
    if line.followed(mention.end, "of") and line.followed(mention.end + 1, "relative", reach=2):
        return True
    for at in line.back(mention.start + 1, 10, Gap.STOP):
        if line.marked(at, "relative"):
            return not line.followed(at + 1, "beside", reach=2) or line.followed(at + 1, "who", reach=5)
        if line.marked(at, "self") and not line.preceded(at, "with") and not line.followed(at + 1, "with"):
            return False
        if line.marked(at, "third_person") and line.within(at - 12, at, "relative"):
            return True
    return asking is not None and asking.role == "co_applicant_income"
