"""Corrects the classifier's label for a clause, where the grammar or a neighbour knows better."""

from collections.abc import Mapping, Sequence
from typing import get_args

from bot.product.schema import Schema
from bot.understand.clauses import Clause
from bot.understand.features import is_anchored
from bot.understand.intents import ABOUT_A_FIELD, BACKGROUND
from bot.understand.linking import Linker
from bot.understand.meaning import Intent
from bot.understand.parsing import Parsed
from bot.understand.quantities import Quantity
from bot.understand.references import option_in
from bot.understand.subjects import Strength
from bot.understand.tokens import Gap
from bot.understand.usual import Usual

_NEED_NO_FIELD = ("how", "why", "fairness", "about_model", "how_long", "decision", "aside", "out_of_scope")
_ELSEWHERE = frozenset(["elsewhere", "banking"])
_WITHHOLDS = frozenset(["forgot", "refuse"])
_IN_SCOPE = tuple(intent for intent in get_args(Intent) if intent != "out_of_scope")
_BOUNDS = ("at_least", "at_most", "above", "below")
_MAY_SUPPOSE = ("out_of_scope", "aside", "define", "decision", "effect", "how")
_SUPPOSING = 0.8  # How far a what-if's margin may trail, where the grammar finds one.
_PLAIN_LINK = 3.5  # The score of a figure beside its field's name.


class Labeller:
    def __init__(self, parsed: Parsed, schema: Schema, usual: Mapping[str, Usual]) -> None:
        self._parsed, self._line, self._asking = parsed, parsed.line, parsed.asking
        self._linker = Linker(parsed, schema, usual)
        self._names_a_field = any(m.strength == Strength.NAME and m.field for m in parsed.mentions)

    def settled(self, clauses: Sequence[Clause]) -> list[Clause]:
        settled = []
        for clause in clauses:
            for correct in (
                self._in_scope,
                self._answering if self._asking else self._decided,
                self._possible,
            ):
                clause = clause.relabelled(correct(clause) or clause.label)
            settled.append(clause)
        supposing = [clause for clause in settled if clause.label == "what_if"]
        return [
            clause.relabelled("what_if")
            if clause.label == "provide" and any(self._continues(clause, other) for other in supposing)
            else clause
            for clause in settled
        ]

    def _figures(self, clause: Clause) -> list[Quantity]:
        return [q for q in self._parsed.quantities if clause.holds(q.start) and q.kind != "other"]

    def _has(self, clause: Clause, *marks: str) -> bool:
        return self._line.within(clause.start, clause.end, *marks)

    def _count(self, clause: Clause, ideas: frozenset[str]) -> int:
        return sum(not ideas.isdisjoint(item.ideas) for item in self._parsed.items[clause.start : clause.end])

    def _in_scope(self, clause: Clause) -> str | None:
        """Every dialect has strange words, so it takes another topic to put a clause out of scope."""
        if self._parsed.is_gibberish and clause.margin < 0.3:
            return "provide" if self._asking and len(self._line) == 1 else "out_of_scope"
        elsewhere, anchored = self._count(clause, _ELSEWHERE), is_anchored(self._parsed.items)
        if clause.label == "out_of_scope":
            rival = clause.best_of(_IN_SCOPE)
            room = 0.05 + 0.4 * anchored + 0.4 * self._names_a_field
            return rival if not elsewhere and clause.margin - clause.margins[rival] < room else None
        lead = clause.margin - clause.margins["out_of_scope"]
        if clause.label == "provide" and self._asking and self._is_an_errand(clause):
            return "out_of_scope"
        if clause.label == "provide" and self._asking:
            if self._is_plain(clause):
                return None
            # An answer asks no question: "where can I change a torn 500 note?" is not an EMI of 500.
            astray = self._has(clause, "question") or (
                elsewhere and not self._has(clause, "for", "purpose", "earlier")
            )
            return "out_of_scope" if astray and lead < 1.0 + 0.3 * elsewhere else None
        if clause.label in BACKGROUND or self._names_a_field:
            return None
        unknown = self._count(clause, frozenset(["unknown"]))
        return "out_of_scope" if not anchored and lead < 1.9 * elsewhere + 0.2 * unknown else None

    def _is_an_errand(self, clause: Clause) -> bool:
        """Whether its figure belongs to an order or a question: "book an FD of 1 lakh"."""
        line, figures = self._line, self._figures(clause)
        if not figures:
            return False
        opening = min(line.back(figures[0].start, 20, Gap.STOP), default=figures[0].start)
        opening = max(opening, clause.start)
        opens = line.marked(opening + line.marked(opening, "filler"), "errand")
        return opens or self._has(clause, "errand_anywhere")

    def _answering(self, clause: Clause) -> str | None:
        """During the form, a clause that gives a detail is an answer, whatever else it resembles."""
        assert self._asking
        line, name, figures = self._line, self._asking.name, self._figures(clause)
        levels = [m for m in self._parsed.mentions_in(clause.start, clause.end) if m.value is not None]
        spans = [(q.start, q.end) for q in figures] + [(m.start, m.end) for m in levels if m.field == name]
        inside = {at for start, end in spans for at in range(start, end)}
        if self._has(clause, "blank"):
            return "provide"
        if spans and all(
            at in inside or line.marked(at, "filler", "is") for at in range(clause.start, clause.end)
        ):
            return "provide"
        if clause.label == "limit" and self._is_a_rough_answer(clause):
            return "provide"
        if clause.label == "provide" and not spans and self._count(clause, _WITHHOLDS):
            return "dont_know"
        if self._has(clause, "if", "then") and clause.label == "what_if":
            return None
        links = [link for link in self._linker.links(figures, supposed=False) if link.field]
        fitting = any(
            link.field == name and link.score > 2 and link.quantity.kind != "bare" for link in links
        )
        own = [m for m in self._parsed.mentions_in(clause.start, clause.end) if m.field == name]
        direct = any(
            m.strength > Strength.WEAK and (m.value is not None or self._has(clause, "none")) for m in own
        )
        astray = self._count(clause, _ELSEWHERE) > direct
        asks = self._has(clause, "question") or line[clause.end - 1].asks or astray
        if (asks or self._is_an_errand(clause)) and clause.label == "out_of_scope":
            return None
        fitting |= (
            bool(own)
            and (bool(spans) or self._has(clause, "none"))
            and clause.label in ("dispute", *BACKGROUND)
        )
        room = 0.15 * bool(spans) + (0 if asks else 0.9 * (self._is_plain(clause) or fitting))
        if clause.label in ("dont_know", "limit", "fairness") or (
            clause.label == "dispute" and self._count(clause, frozenset(["wrong"]))
        ):
            room = min(room, 0.4)
        return "provide" if clause.margin - clause.margins["provide"] < room else None

    def _is_a_rough_answer(self, clause: Clause) -> bool:
        """ "More than 700" says roughly what a detail is. Only the loan's own terms are chosen."""
        chosen = self._parsed.asked_role in ("loan_amount", "tenure")
        others = {m.role for m in self._parsed.mentions if m.field} - {self._parsed.asked_role}
        return not (chosen or others or self._count(clause, frozenset(["can", "cannot"])))

    def _is_plain(self, clause: Clause) -> bool:
        """Whether it has a figure beside its field's name, or names a category outright."""
        links = self._linker.links(self._figures(clause), supposed=False)
        return any(link.field and link.mention and link.score >= _PLAIN_LINK for link in links) or any(
            mention.strength
            >= Strength.NAME - (self._asking is not None and mention.field == self._asking.name)
            for mention in self._parsed.mentions_in(clause.start, clause.end)
            if mention.value is not None
        )

    def _decided(self, clause: Clause) -> str | None:
        """After the decision, a figure replaces a real detail only where it is plainly a fact."""
        line, figures, label = self._line, self._figures(clause), clause.label
        if self._has(clause, "blank"):
            return "provide"
        if label in ("lock", "unlock", "define") and self._is_only_a_name():
            return "provide" if label != "define" or not line[-1].asks else None
        if label == "what_if" and option_in(line) and not figures and self._has(clause, "about"):
            return "how"
        if figures and (label in ("provide", "lock") or clause.margins["limit"] > clause.margin - 0.6):
            refused = self._has(clause, "not", "useless")
            if self._has(clause, *_BOUNDS[:2]) or (refused and self._has(clause, *_BOUNDS)):
                return None if label == "what_if" or self._has(clause, "correction", "if") else "limit"
        sentence = [*range(clause.start, clause.end), *line.back(clause.start, 20, Gap.STOP)]
        supposed = any(line.marked(at, "if") and not line.preceded(at, "tell") for at in sentence)
        if label == "unlock" and supposed and clause.margins["what_if"] > clause.margin - 1:
            return "what_if"
        if label in _MAY_SUPPOSE and self._tries_a_figure(clause):
            return "what_if"
        return self._if_no_fact(clause, supposed=supposed) if label == "provide" else None

    def _if_no_fact(self, clause: Clause, *, supposed: bool) -> str | None:
        """What a seeming fact really is, where it is supposed, asked about or disputed."""
        line, figures = self._line, self._figures(clause)
        if self._has(clause, "actually") and not supposed:
            return None
        if self._count(clause, frozenset(["record"])) and clause.margins["dispute"] > clause.margin - 0.5:
            return "dispute"
        if figures and self._has(clause, "might"):
            return "what_if"
        if line.marked(clause.start, "inverts"):
            return clause.best_of(("what_if", "effect", "how_much"))
        rest = line.ahead(figures[0].end if figures else clause.start + 3, 20, Gap.STOP)
        if supposed or any(line.marked(at, "then") for at in rest):
            return "what_if"
        if not self._parsed.mentions and self._count(clause, _ELSEWHERE | {"unknown"}):
            return "out_of_scope"
        if line[clause.end - 1].asks and not self._has(clause, "correction", "actually"):
            return clause.best_of(("what_if", "how_much") if figures else ("define", "effect", "how_much"))
        rival = clause.best_of(("what_if", "limit"))
        return rival if figures and clause.margins[rival] > clause.margin - 0.3 else None

    def _tries_a_figure(self, clause: Clause) -> bool:
        """Whether it supposes a figure that a field could take, and so is a what-if in unusual words."""
        if self._count(clause, _ELSEWHERE) or clause.margins["what_if"] < clause.margin - _SUPPOSING:
            return False
        links = self._linker.links(self._figures(clause), supposed=True)
        supposes = self._has(clause, "if", "then", "becomes") or self._count(clause, frozenset(["would"]))
        return bool(supposes) and any(link.field for link in links)

    def _is_only_a_name(self) -> bool:
        named = {
            at for m in self._parsed.mentions if m.strength == Strength.NAME for at in range(m.start, m.end)
        }
        return all(at in named or self._line.marked(at, "filler", "self") for at in range(len(self._line)))

    def _possible(self, clause: Clause) -> str | None:
        """A limit needs a figure, and a lock a field."""
        if clause.label == "limit" and not self._figures(clause):
            return "aside" if self._parsed.quantities else "lock"
        named = self._asking or any(mention.field for mention in self._parsed.mentions)
        if clause.label in ABOUT_A_FIELD and not named and clause.label != "how_much":
            return clause.best_of(_NEED_NO_FIELD)
        return None

    def _continues(self, fact: Clause, supposed: Clause) -> bool:
        """Whether a seeming fact is only the other half of a what-if."""
        if self._has(fact, "correction", "mistaken", "actually"):
            return False
        if fact.start == supposed.end:
            return self._line[fact.start].gap < Gap.STOP or not self._figures(supposed)
        opened = self._line.within(supposed.start, supposed.start + 3, "if") and self._figures(supposed)
        return fact.end == supposed.start and not opened and not self._has(fact, "is")
