"""Reads one message, in any mix of the languages under locales/, for one product."""

from collections.abc import Sequence
from dataclasses import replace

from bot.product.product import Product
from bot.understand.choices import chosen_category
from bot.understand.classifier import classifier
from bot.understand.clauses import Clause, find_clauses
from bot.understand.figures import Figures
from bot.understand.findings import Findings, tidy
from bot.understand.intents import ABOUT_A_FIELD, BACKGROUND, cues_of, fields_in, intent_of, requests
from bot.understand.labels import Labeller
from bot.understand.levels import Levels, answer_to
from bot.understand.linking import Linker
from bot.understand.meaning import Doubt, Intent, Meaning
from bot.understand.parsing import Parsed, Parser
from bot.understand.references import option_in, terms_in, wanted_language, written_in
from bot.understand.secrets import find_secrets
from bot.understand.subjects import Strength
from bot.understand.usual import usual_values

MESSAGE_LIMIT = 2_000  # Characters.
FIGURE_LIMIT = 80

_CARRY_VALUES = ("provide", "limit", "what_if")


class Reader:
    def __init__(self, product: Product) -> None:
        self._schema = product.schema
        self._usual = usual_values(product)
        self._classifier = classifier()
        self._parser = Parser(self._schema, self._classifier.vocabulary)

    def read(self, text: str, *, asking: str | None = None) -> Meaning:
        """`asking` is the field that the bot has just asked for."""
        feature = None if asking is None else self._schema[asking]
        if len(text) > MESSAGE_LIMIT:
            return Meaning(("out_of_scope",), too_long=True)
        text, secrets = find_secrets(text)
        parsed = self._parser.parse(text, feature)
        if len(parsed.quantities) > FIGURE_LIMIT:
            meaning = Meaning(("out_of_scope",), too_long=True)
        elif not parsed.line:
            meaning = Meaning(("simpler",) if "?" in text else ("out_of_scope",))
        elif feature and (chosen := chosen_category(text, parsed, feature)):
            meaning = chosen
        else:
            meaning = self._interpret(parsed)
        if secrets and meaning.intents == ("social",):
            meaning = replace(meaning, intents=("out_of_scope",))
        return replace(meaning, secrets=secrets, written_in=written_in(text, parsed.line))

    def _interpret(self, parsed: Parsed) -> Meaning:
        clauses = Labeller(parsed, self._schema, self._usual).settled(find_clauses(parsed, self._classifier))
        asked = requests(clauses)
        found, stated = self._findings(parsed, clauses, asked)
        intents = self._intents(parsed, asked, found, stated)
        asked = [clause for clause in asked if clause.label != "provide" or "provide" in intents]
        cues = cues_of(parsed, clauses, intents)
        if "distress" in cues:  # "I am done with everything" must not close the chat.
            intents = tuple(intent for intent in intents if intent not in ("quit", "out_of_scope")) or (
                "social",
            )
        about = [clause for clause in asked if clause.label in ABOUT_A_FIELD]
        return Meaning(
            intents,
            found.values,
            found.deltas,
            found.ratios,
            found.bounds,
            fields=self._fields(parsed, about) if about else self._named(parsed, asked, Strength.NAME),
            stated=stated,
            doubts=tuple(found.doubts),
            cues=cues,
            option=option_in(parsed.line),
            terms=terms_in(parsed.line),
            wanted_language=wanted_language(parsed.line),
        )

    def _findings(
        self, parsed: Parsed, clauses: Sequence[Clause], asked: Sequence[Clause]
    ) -> tuple[Findings, frozenset[str]]:
        """What the clauses give, and which of its fields are facts."""
        found, stated = Findings(), frozenset[str]()
        linker = Linker(parsed, self._schema, self._usual)
        for intent in _CARRY_VALUES:
            own = [clause for clause in asked if clause.label == intent]
            if intent == "provide" and parsed.asking and (own or asked[0].label in ("yes", "no")):
                own = [clause for clause in clauses if self._answers(parsed, clause)]
            figures = [q for q in parsed.quantities if any(clause.holds(q.start) for clause in own)]
            part = Findings()
            links = linker.links(figures, supposed=intent != "provide")
            Figures(parsed, self._schema, self._usual, part).read(links, intent)
            if parsed.asking and parsed.asking.name in part.settled:
                # Beside a clear answer, a stray figure is not worth a question unless its field is named.
                named = {m.field for m in parsed.mentions if m.strength == Strength.NAME}
                part.doubts = [doubt for doubt in part.doubts if doubt.field in named]
            if intent != "limit":
                Levels(parsed, self._schema, self._usual, part).read(own, intent)
            if (
                own
                and not part.settled
                and not part.doubts
                and (intent != "provide" or len(asked) <= len(own))
            ):
                part.doubts += self._unplaced(parsed, own, intent)
            stated = frozenset(part.settled) if intent == "provide" else stated - part.settled
            found.absorb(part)
        return found, stated

    def _answers(self, parsed: Parsed, clause: Clause) -> bool:
        """Whether a clause is part of an answer. A figure in an aside may add to it, or be its rival."""
        figure = any(clause.holds(q.start) and q.kind in ("money", "bare") for q in parsed.quantities)
        return (figure and clause.label in BACKGROUND) or clause.label in ("provide", "yes", "no")

    def _unplaced(self, parsed: Parsed, clauses: Sequence[Clause], intent: str) -> list[Doubt]:
        """What to ask about where a clause meant to give a value and gave none."""
        asking = parsed.asking if intent == "provide" else None
        named = [name for clause in clauses for name in fields_in(parsed, clause)]
        named = [name for name in named if intent != "provide" or not self._schema[name].is_derived]
        figure = next((q for q in parsed.quantities if any(c.holds(q.start) for c in clauses)), None)
        if all(clause.label == "no" for clause in clauses):
            return []
        if all(clause.label == "yes" for clause in clauses):
            return [Doubt("vague", asking.name)] if asking and answer_to(asking, yes=False) == 0 else []
        if asking and (not named or asking.name in named or not self._names_plainly(parsed)):
            vague = parsed.line.within(0, len(parsed.line), "vague") or any(
                c.margins["vague"] > -0.3 for c in clauses
            )
            return [
                Doubt(
                    "unit"
                    if figure
                    else "vague"
                    if (vague or named) and not parsed.is_gibberish
                    else "not_a_value",
                    asking.name,
                )
            ]
        if figure and figure.kind != "other" and not named:
            return [Doubt("which_field", None, tidy(figure.value))]
        return [Doubt("vague", named[0])] if named and (intent != "what_if" or figure) else []

    def _names_plainly(self, parsed: Parsed) -> bool:
        return any(mention.field and mention.strength == Strength.NAME for mention in parsed.mentions)

    def _intents(
        self, parsed: Parsed, asked: Sequence[Clause], found: Findings, stated: frozenset[str]
    ) -> tuple[Intent, ...]:
        intents = list(dict.fromkeys(map(intent_of, asked)))
        if intents[0] in ("yes", "no") and (stated or found.doubts):
            return ("provide",)
        if "provide" in intents and not stated and not found.doubts:
            intents.remove("provide")
        if "lock" in intents and ("limit" in intents or "unlock" in intents):
            locked = {name for c in asked if c.label == "lock" for name in fields_in(parsed, c)}
            last = asked[-1]  # "I said that my pay was fixed, but now it can rise".
            freed = (fields_in(parsed, last) or locked) if last.label == "unlock" else ()
            if locked <= {*found.bounds, *freed}:
                intents.remove("lock")
        return tuple(intents) or ("out_of_scope",)

    def _fields(self, parsed: Parsed, clauses: Sequence[Clause]) -> tuple[str, ...]:
        """The fields that a question or a lock is about. "It" is one named elsewhere, or the one asked."""
        whole = replace(clauses[0], start=0, end=len(parsed.line))
        names: list[str] = []
        for clause in clauses:
            loan = self._schema.with_role("loan_amount") if clause.label == "how_much" else None
            implied = [feature.name for feature in [parsed.asking or loan] if feature]
            # In "did my score count, and how much is needed?", "needed" does not name the loan.
            follows = clause.label == "how_much" and clauses[0].label in ("effect", "unlock")
            own = fields_in(parsed, clause, Strength.NAME if follows else Strength.WEAK)
            names += own or fields_in(parsed, replace(whole, label=clause.label)) or implied
        return tuple(dict.fromkeys(names))

    def _named(
        self, parsed: Parsed, clauses: Sequence[Clause], least: Strength = Strength.WEAK
    ) -> tuple[str, ...]:
        names = (
            name
            for clause in clauses
            for name in fields_in(parsed, clause, Strength.WEAK if clause.label in _CARRY_VALUES else least)
        )
        return tuple(dict.fromkeys(names))
