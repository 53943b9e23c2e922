"""Values that are said without a figure: a category, a special code, "none", or a blank."""

from collections.abc import Mapping, Sequence

from bot.product.features import Feature, Value
from bot.product.schema import Schema
from bot.understand.bands import in_band
from bot.understand.clauses import Clause
from bot.understand.findings import Findings
from bot.understand.lexicon import lexicon
from bot.understand.meaning import Doubt
from bot.understand.parsing import Parsed
from bot.understand.subjects import Mention, Strength
from bot.understand.tokens import Gap
from bot.understand.usual import Usual, is_allowed

_NEVER_NONE = ("age", "loan_amount", "tenure", "employment", "new_emi", "debt_to_income")
_TIMES = ("months", "years")
_SURELY = 0.0  # The margin past which a cue holds.


def answer_to(feature: Feature, *, yes: bool) -> Value:
    """What a plain yes or no means for a field: its matching category, or for "no", none of it."""
    words = lexicon()
    for level in feature.categories:
        said = level.value if isinstance(level.value, str) else ""
        marks = words.marks.tags.get(words.phrase(said)[:1], ())
        if ("yes" if yes else "no") in marks or (len(feature.categories) == 2 and level.value == yes):
            return level.value
    if feature.is_category or feature.role in _NEVER_NONE or _is_time_since(feature):
        return None
    if feature.role == "credit_score":
        return None if yes else next((code.name for code in feature.special if code.name), None)
    if yes:
        return 1 if (feature.low, feature.high) == (0, 1) and feature.whole else None
    return 0 if is_allowed(feature, 0) else None


def _is_time_since(feature: Feature) -> bool:
    """Whether it is like the months since the last late payment, where "never" is not 0."""
    since = "since" in lexicon().phrase(feature.name) and feature.role != "time_in_job"
    return since or (feature.role is None and feature.unit in _TIMES)


class Levels:
    def __init__(self, parsed: Parsed, schema: Schema, usual: Mapping[str, Usual], found: Findings) -> None:
        self._parsed, self._line = parsed, parsed.line
        self._schema, self._usual, self._found = schema, usual, found

    def read(self, clauses: Sequence[Clause], intent: str) -> None:
        mentions = [
            m for clause in clauses for m in self._parsed.mentions_in(clause.start, clause.end) if m.field
        ]
        vague = any(
            clause.margins["vague"] > _SURELY or self._line.within(clause.start, clause.end, "vague")
            for clause in clauses
        )
        asking = self._parsed.asking
        if asking and any(m.field == asking.name and m.value is not None for m in mentions):
            # "Never had a loan or a card" explains the answer, and is not an answer about cards.
            mentions = [m for m in mentions if m.field == asking.name or m.value is not None]
        for name in dict.fromkeys(mention.field for mention in mentions):
            feature, own = (
                self._schema[name or ""],
                [mention for mention in mentions if mention.field == name],
            )
            if not self._found.covers(feature.name) and not feature.is_derived:
                self._read_field(feature, own, intent, vague=vague)
        self._read_band(clauses, mentions)
        if (
            asking
            and intent == "provide"
            and not self._found.covers(asking.name)
            and (asking.is_category or not vague)
        ):
            self._read_answer(asking, clauses, mentions)

    def _read_band(self, clauses: Sequence[Clause], mentions: Sequence[Mention]) -> None:
        """A figure that no number took may pick a category of the field that was named or asked."""
        figures = [q for q in self._parsed.quantities if any(clause.holds(q.start) for clause in clauses)]
        named = [self._schema[m.field] for m in mentions if m.field and m.strength == Strength.NAME]
        feature = next(iter(named), self._parsed.asking)
        if (
            figures
            and feature
            and not self._found.settled
            and (found := in_band(figures, feature)) is not None
        ):
            self._found.keep(feature.name, found)

    def _read_field(self, feature: Feature, own: Sequence[Mention], intent: str, *, vague: bool) -> None:
        named = [mention for mention in own if mention.value is None and mention.strength > Strength.WEAK]
        said = [m for m in own if m.value is not None and self._counts(m, feature, intent, named=bool(named))]
        if any(self._line.within(m.start - 3, m.end + 3, "blank") for m in named):
            self._found.values[feature.name] = None
        elif said:
            self._choose(feature, said)
        elif not vague and any(self._is_absent(mention, feature, intent) for mention in named):
            self._keep_answer(feature, yes=False)
        elif feature.is_category and named and not self._line.within(0, len(self._line), "not", "no"):
            self._keep_answer(feature, yes=True)

    def _keep_answer(self, feature: Feature, *, yes: bool) -> None:
        if (value := answer_to(feature, yes=yes)) is not None:
            self._found.values[feature.name] = value

    def _counts(self, mention: Mention, feature: Feature, intent: str, *, named: bool) -> bool:
        """Whether a phrase is meant as this field's value, and not said in passing."""
        line, asking = self._line, self._parsed.asking
        if mention.end - mention.start == 1 and line.marked(mention.start, "not"):
            return False
        if feature.is_category and (self._is_denied(mention) or self._is_past(mention)):
            return False
        if feature.role == "employment" and line.preceded(mention.start, "relative", reach=4):
            return False
        if feature is asking or mention.strength == Strength.NAME:
            return True
        if mention.strength == Strength.WEAK:
            return (
                (intent == "what_if" and not self._parsed.quantities)
                if feature.role == "employment"
                else named and feature.is_category
            )
        yet_to_ask = asking is None or self._schema.index(asking.name) < self._schema.index(feature.name)
        purpose = line.followed(mention.end, "purpose", reach=2) or line.preceded(
            mention.start, "for", reach=2
        )
        if feature.role == "employment":
            working = any(m.role == "employment" and m.value is None for m in self._parsed.mentions)
            beside = bool(asking) if self._found.settled else working or bool(asking and asking.role == "age")
            listed = len(self._found.settled) > 1
            supposed = intent == "what_if" and not self._found.settled and not self._found.doubts
            return yet_to_ask and not purpose and (supposed if intent == "what_if" else beside or listed)
        return named or mention.end - mention.start > 1 or not (self._found.settled or asking)

    def _is_denied(self, mention: Mention) -> bool:
        line = self._line
        before = line.preceded(mention.start, "not_before", "instead_of", reach=3, stop=Gap.JOINED)
        return before or line.followed(mention.end, "not_after", "in_place", reach=2, stop=Gap.FAINT)

    def _is_past(self, mention: Mention) -> bool:
        line = self._line
        later = line.within(mention.end, len(line), "now", "contrast")
        earlier = line.preceded(mention.start, "earlier", reach=4) or line.followed(
            mention.end, "earlier", reach=4
        )
        left = line.preceded(mention.start, "quits", reach=2) or line.followed(mention.end, "quits", reach=2)
        return left or (later and earlier and not line.preceded(mention.start, "now", reach=3))

    def _choose(self, feature: Feature, said: Sequence[Mention]) -> None:
        def weight(mention: Mention) -> tuple[bool, int, int]:
            return mention.strength > Strength.WEAK, mention.rank, mention.end - mention.start

        best = max(said, key=weight)
        rivals = {m.value for m in said if weight(m) == weight(best)}
        either = len({m.value for m in said}) > 1 and self._line.within(said[0].end, said[-1].start, "or")
        either |= len({m.value for m in said}) > 1 and self._line.within(0, len(self._line), "sometimes")
        doubt = Doubt("vague", feature.name) if len(rivals) > 1 or either else None
        self._found.keep(feature.name, doubt or best.value)

    def _is_absent(self, mention: Mention, feature: Feature, intent: str) -> bool:
        """Whether the field is said to be none: "no late payments", "card nahi hai", "if I clear my EMIs"."""
        line, start, end = self._line, mention.start, mention.end
        if intent == "what_if" and line.marked(end - 1, "clears") and mention.strength < Strength.NAME:
            return False  # "Pay off" is the verb here, and names no debt of its own.
        gone = ("clears", "ended") if feature.better == "lower" else ("removes",)
        if intent == "what_if" and line.within(start - 4, end + 4, *gone):
            return not line.within(start - 4, end + 4, "one_of")
        asked = feature is self._parsed.asking
        if (
            mention.strength < Strength.NAME
            and intent == "provide"
            and not (asked and feature.better == "lower")
        ):
            return line.preceded(start, "not_before") and feature.role in ("late_payments", "enquiries")
        asking = self._parsed.asking
        if (
            asking
            and asking.unit == "count"
            and not asked
            and feature.unit != "count"
            and not self._found.covers(asking.name)
        ):
            return False  # "No EMI was missed" is about the count.
        if feature.role == "time_in_job" or line.within(start - 4, end + 5, "knowing"):
            return False
        reach = 4 if asked or intent == "what_if" else 2
        before = line.preceded(start, "not_before", "none", reach=reach + 1)
        return before or line.followed(end, "not_after", "none", reach=reach, stop=Gap.JOINED)

    def _read_answer(self, asking: Feature, clauses: Sequence[Clause], mentions: Sequence[Mention]) -> None:
        """A reply that names nothing, such as "nil" or "haan", is about the field that was asked."""
        for clause in clauses:
            others = [m for m in mentions if clause.holds(m.start) and m.field in self._found.settled]
            if any(m.strength == Strength.NAME for m in others) and not self._line.marked(clause.start, "no"):
                continue
            if self._line.within(clause.start, clause.end, "blank"):
                self._found.values[asking.name] = None
                return
            if asking.role == "enquiries" and (lenders := self._lenders_in(clauses)):
                self._found.values[asking.name] = lenders
                return
            # An unknown word beside the "no" may well be "know".
            words = self._parsed.items[clause.start : clause.end]
            negated = self._line.within(clause.start, clause.end, "not", "no", "none") and not any(
                item.ideas == ("unknown",) for item in words
            )
            refuses = clause.label == "no" or clause.margins["none"] > (-0.4 if negated else 0.25)
            refuses |= negated and self._is_flat_denial(clause)
            if refuses and self._found.settled and not self._line.within(clause.start, clause.end, "none"):
                continue  # "No, my salary is 50k" corrects an earlier answer.
            if refuses and asking.role == "credit_score" and clause.label == "no":
                continue  # It may as well mean "I don't know it".
            if refuses and _is_time_since(asking) and self._usual[asking.name].may_be_blank:
                self._found.values[asking.name] = None  # The lender leaves it empty for "never".
                return
            if (refuses or clause.label == "yes" or self._line.marked(clause.start, "yes")) and (
                value := answer_to(asking, yes=not refuses)
            ) is not None:
                self._found.values[asking.name] = value
                return

    def _is_flat_denial(self, clause: Clause) -> bool:
        """Whether it ends on "nil" or "kabhi nahi", with no figure anywhere."""
        ends = self._line.marked(clause.end - 1, "none") and not self._parsed.quantities
        return ends and not self._line.within(clause.start, clause.end, "knowing", "else")

    def _lenders_in(self, clauses: Sequence[Clause]) -> int:
        """How many are listed, as in "HDFC and Axis", where nothing says that the list is not the count."""
        line = self._line
        counted = any(q.kind != "duration" for q in self._parsed.quantities)
        if counted or line.within(0, len(line), "not", "no", "none", "else", "or", "vague", "each"):
            return 0
        starts = (at for clause in clauses for at in range(clause.start, clause.end))
        # A name that is not listed may be one more lender.
        strange = any(item.ideas == ("unknown",) for item in self._parsed.items)
        return 0 if strange else len({line[at].word for at in starts if line.marked(at, "lender")})
