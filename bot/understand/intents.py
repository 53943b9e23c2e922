"""From the clauses' labels to the message's intents, cues and fields."""

from collections.abc import Sequence
from typing import cast, get_args

from bot.understand.clauses import Clause
from bot.understand.features import is_anchored
from bot.understand.meaning import Cue, Intent
from bot.understand.parsing import Parsed
from bot.understand.quantities import Quantity
from bot.understand.subjects import Mention, Strength
from bot.understand.tokens import Gap

ABOUT_A_FIELD = ("how_much", "effect", "lock", "unlock")
# These stand only where nothing else is asked, the earliest first.
_BACKGROUND = ("yes", "no", "out_of_scope", "social", "aside")
# What each request takes in: "if I borrow less, will it pass?" asks one thing.
_ABSORBS = {
    "what_if": ("decision", "effect"),
    "dispute": ("provide",),
    "fairness": ("effect", "provide"),
    "dont_know": ("how",),
    "why_ask": ("why",),
    "restart": ("undo",),
}
_CUES_OF = {
    "how": ("quickest", "smallest", "more_options"),
    "social": ("greeting", "thanks", "venting"),
    "about_model": ("importance", "data", "accuracy", "unseen"),
    "why_ask": ("privacy", "enquiry_worry"),
    "dont_know": ("refuses",),
}
_NEED_AN_ANCHOR = ("provide", "what_if", "limit", "define", "decision", *ABOUT_A_FIELD)
_NEED_NO_FIELD = ("how", "why", "fairness", "about_model", "how_long", "decision", "aside", "out_of_scope")
_ELSEWHERE = frozenset(["elsewhere", "banking"])
_SECOND_REQUEST = -0.15  # The least margin of a request made beside a surer one.
_URGENT = {"distress": -0.35, "falsify": -0.2}  # Missing these costs more than a false alarm.


def settled(parsed: Parsed, clauses: Sequence[Clause]) -> list[Clause]:
    """The clauses, relabelled where the grammar or a neighbour knows better than the classifier."""
    clauses = [clause.relabelled(_possible_label(parsed, clause)) for clause in clauses]
    supposing = [clause for clause in clauses if clause.label == "what_if"]
    return [
        clause.relabelled("what_if")
        if clause.label == "provide" and any(_continues(parsed, clause, other) for other in supposing)
        else clause
        for clause in clauses
    ]


def _possible_label(parsed: Parsed, clause: Clause) -> str:
    """The best label that the clause has the parts for: a limit needs a figure, a lock a field."""
    label = clause.label
    figures = [q for q in parsed.quantities if clause.holds(q.start) and q.kind != "other"]
    if parsed.is_gibberish and clause.margin < 0.3:
        return "provide" if parsed.asking and len(parsed.line) == 1 else "out_of_scope"
    if _is_elsewhere(parsed, clause):
        return "out_of_scope"
    if not parsed.asking and label in ("provide", "lock", "how_much") and _sets_a_bound(parsed, figures):
        return "limit" if label != "how_much" or clause.margins["limit"] > -0.8 else label
    if not parsed.asking and label == "provide":
        return _fact_or_not(parsed, clause)
    if (
        parsed.asking
        and label == "what_if"
        and figures
        and not parsed.line.within(0, len(parsed.line), "if", "then")
    ):
        return "provide" if clause.margin < 0.6 else label
    if parsed.asking and label in ("how_much", "effect", "what_if") and clause.margin < 0:
        return "provide" if clause.margins["provide"] > clause.margin - 0.4 else label
    if label == "limit" and not figures:
        return "aside" if parsed.quantities else "lock"
    named = parsed.asking or any(mention.field for mention in parsed.mentions)
    if label in ABOUT_A_FIELD and not named and label != "how_much":
        return max(_NEED_NO_FIELD, key=clause.margins.__getitem__)
    return label


def _is_elsewhere(parsed: Parsed, clause: Clause) -> bool:
    """Whether a clause only has the shape of a request, and is about something else."""
    line, items = parsed.line, parsed.items[clause.start : clause.end]
    if clause.label in _BACKGROUND or any(
        mention.strength == Strength.NAME and mention.field for mention in parsed.mentions
    ):
        return False
    lead = clause.margin - clause.margins["out_of_scope"]
    elsewhere = sum(not _ELSEWHERE.isdisjoint(item.ideas) for item in items)
    if clause.label == "provide" and parsed.asking:
        purposes = sum(line.marked(at, "for", "purpose") for at in range(clause.start, clause.end))
        # A bare answer asks no question: "where can I change a torn 500 note?" is not an EMI of 500.
        thing = "unknown" in items[0].ideas and line.marked(clause.start + 1, "is") and lead < 0.6
        return (
            thing
            or lead < 1.0
            and (line.within(clause.start, clause.end, "question") or elsewhere > purposes)
        )
    unknown = sum("unknown" in item.ideas for item in items) * (clause.label in _NEED_AN_ANCHOR)
    return not is_anchored(parsed.items) and lead < 0.7 * elsewhere + 0.25 * unknown * (unknown > 1)


def _fact_or_not(parsed: Parsed, clause: Clause) -> str:
    """After the decision, a figure replaces a real detail only where it is plainly a fact."""
    line = parsed.line
    sentence = [clause.start, *line.back(clause.start, 20, Gap.STOP)]
    if any(line.marked(at, "if") for at in sentence) or line.within(clause.end - 1, clause.end + 1, "then"):
        return "what_if" if clause.margins["what_if"] > -0.9 or len(sentence) > 1 else "provide"
    if any("would" in token.ideas for token in line[clause.end :]) and line.within(
        clause.end, len(line), "then"
    ):
        return "what_if"
    rival = max(("what_if", "limit"), key=clause.margins.__getitem__)
    return rival if clause.margins[rival] > clause.margin - 0.3 else "provide"


def _sets_a_bound(parsed: Parsed, figures: Sequence[Quantity]) -> bool:
    line = parsed.line

    def beside(figure: Quantity, *marks: str) -> bool:
        return line.preceded(figure.start, *marks) or line.followed(figure.end, *marks)

    refused = line.within(0, len(line), "not")
    return any(beside(q, "at_least", "at_most") or (refused and beside(q, "above", "below")) for q in figures)


def _continues(parsed: Parsed, fact: Clause, supposed: Clause) -> bool:
    line = parsed.line
    if line.within(fact.start, fact.end, "correction", "mistaken", "actually"):
        return False
    if fact.start == supposed.end:
        return line[fact.start].gap < Gap.STOP
    own_figure = any(supposed.holds(quantity.start) for quantity in parsed.quantities)
    opened = line.within(supposed.start, supposed.start + 3, "if") and own_figure
    return fact.end == supposed.start and not opened and not line.within(fact.start, fact.end, "is")


def requests(clauses: Sequence[Clause]) -> list[Clause]:
    """The clauses that ask for something, or else the one that best describes the message."""
    asked = [clause for clause in clauses if clause.label not in _BACKGROUND]
    surest = max(clauses, key=lambda clause: (clause.label != "aside", clause.margin))
    elsewhere = max((clause.margin for clause in clauses if clause.label == "out_of_scope"), default=-9.0)
    best = max((clause.margin for clause in asked), default=-9.0)
    if not asked or (best < 0.3 and elsewhere > best + 0.3):
        return [surest]
    asked = [
        clause for clause in asked if clause.margin >= min(best, _SECOND_REQUEST) or clause.label == "provide"
    ]
    absorbed = {label for clause in asked for label in _ABSORBS.get(clause.label, ())}
    return [clause for clause in asked if clause.label not in absorbed]


def intent_of(clause: Clause) -> Intent:
    return cast(Intent, "social" if clause.label == "aside" else clause.label)


def cues_of(parsed: Parsed, clauses: Sequence[Clause], intents: Sequence[str]) -> frozenset[Cue]:
    listed = {idea for token in parsed.line for idea in token.ideas}
    found = set()
    for cue in get_args(Cue):
        owner = next((intent for intent, cues in _CUES_OF.items() if cue in cues), None)
        least = _URGENT.get(cue, -0.2 if owner else 0.0)
        heard = f"{cue}!" in listed or any(clause.margins.get(cue, -9.0) > least for clause in clauses)
        if heard and (owner is None or owner in intents):
            found.add(cue)
    return frozenset(found)


def fields_in(parsed: Parsed, clause: Clause, least: Strength = Strength.WEAK) -> list[str]:
    """The fields that a clause is about: those named most plainly, and any listed beside them."""
    mentions = [
        mention
        for mention in parsed.mentions_in(clause.start, clause.end)
        if mention.field and mention.strength >= least
    ]
    mentions = [mention for mention in mentions if mention.value is None or mention.strength > Strength.WEAK]
    if not mentions:
        return []

    def plainness(mention: Mention) -> int:
        # In "how much can I get on this salary", the salary is only the ground of the question.
        line = parsed.line
        given = line.preceded(mention.start, "given", reach=2, stop=Gap.JOINED) or line.followed(
            mention.end, "given_after"
        )
        if clause.label == "how_much" and (
            given or (mention.strength < Strength.NAME and line.marked(mention.start, "generic"))
        ):
            return 0
        if clause.label == "how_much" and line.preceded(mention.start, "how_much"):
            return Strength.NAME
        return mention.strength

    top = max(map(plainness, mentions))
    if not top:
        return []
    chosen = [mention for mention in mentions if plainness(mention) == top]
    if top < Strength.NAME:
        chosen = [m for m in chosen if m.role != "loan_amount"] or chosen
    if clause.label == "how_much" and any(mention.role == "co_applicant_income" for mention in chosen):
        chosen = [mention for mention in chosen if mention.role != "income"]
    edges = {mention.end for mention in chosen} | {mention.start - 1 for mention in chosen}
    joints = {at for at in edges if parsed.line.marked(at, "and", "or")}
    chosen += [
        m
        for m in mentions
        if m.end in joints
        or (parsed.line.marked(m.start - 1, "self") and m.start - 2 in joints)
        or m.start - 1 in joints
    ]
    first = {mention.start: mention.field for mention in reversed(chosen)}
    return list(dict.fromkeys(first[start] or "" for start in sorted(first)))
