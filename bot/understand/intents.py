"""From the clauses' labels to the message's intents, cues and fields."""

from collections.abc import Sequence
from typing import cast, get_args

from bot.understand.clauses import Clause
from bot.understand.meaning import Cue, Intent
from bot.understand.parsing import Parsed
from bot.understand.subjects import Mention, Strength
from bot.understand.tokens import Gap

ABOUT_A_FIELD = ("how_much", "effect", "lock", "unlock")
# These stand only where nothing else is asked, the earliest first.
BACKGROUND = ("yes", "no", "out_of_scope", "social", "aside")
# What each request takes in: "if I borrow less, will it pass?" asks one thing.
_ABSORBS = {
    "what_if": ("decision", "effect"),
    "dispute": ("provide",),
    "fairness": ("provide", "language"),
    "limit": ("unlock",),
    "dont_know": ("how",),
    "why_ask": ("why",),
    "lock": ("dont_know",),
    "restart": ("undo",),
}
_CUES_OF = {
    "how": ("quickest", "smallest", "more_options"),
    "social": ("greeting", "thanks", "venting"),
    "about_model": ("importance", "data", "accuracy", "unseen"),
    "why_ask": ("privacy", "enquiry_worry"),
    "dont_know": ("refuses",),
}
_SECOND_REQUEST = -0.15  # The least margin of a request made beside a surer one.
# "Just say it" or "I'm done" beside a request is seldom a request of its own.
_LEAST = {"provide": -9.0} | dict.fromkeys(("simpler", "undo", "quit", "restart", "help"), 0.6)
_URGENT = {"distress": -0.35, "falsify": -0.2}  # Missing these costs more than a false alarm.


def requests(clauses: Sequence[Clause]) -> list[Clause]:
    """The clauses that ask for something, or else the one that best describes the message."""
    asked = [clause for clause in clauses if clause.label not in BACKGROUND]
    surest = max(clauses, key=lambda clause: (clause.label != "aside", clause.margin))
    elsewhere = max((clause.margin for clause in clauses if clause.label == "out_of_scope"), default=-9.0)
    best = max((clause.margin for clause in asked), default=-9.0)
    if not asked or (best < 0.3 and elsewhere > best + 0.3):
        return [surest]
    asked = [
        clause for clause in asked if clause.margin >= min(best, _LEAST.get(clause.label, _SECOND_REQUEST))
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

    def plainness(mention: Mention) -> float:
        # In "how much can I get on this salary", the salary is only the ground of the question.
        line = parsed.line
        # But in "score me kitna chahiye" it is the score that is needed.
        ideas = {idea for token in line[clause.start : clause.end] for idea in token.ideas}
        grounds = "loan" in ideas or ideas.isdisjoint(["need", "up"])
        given = line.preceded(mention.start, "given", reach=2, stop=Gap.JOINED) or (
            grounds and line.followed(mention.end, "given_after")
        )
        measured = clause.label == "how_much" and line.preceded(mention.start, "how_much")
        loose = mention.strength < Strength.NAME and line.marked(mention.start, "generic")
        if clause.label == "how_much" and ((given and not measured) or loose):
            return 0
        return max(mention.strength, (Strength.NAME - 0.5) * measured)

    top = max(map(plainness, mentions))
    if not top:
        return []
    chosen = [mention for mention in mentions if plainness(mention) == top]
    if top <= Strength.HINT:
        chosen = [m for m in chosen if m.role != "loan_amount"] or chosen
    if clause.label == "how_much" and any(mention.role == "co_applicant_income" for mention in chosen):
        chosen = [mention for mention in chosen if mention.role != "income"]
    if any(mention.role == "time_in_job" for mention in chosen):  # Then "months" are not the loan's.
        chosen = [m for m in chosen if m.role != "tenure" or m.strength == Strength.NAME]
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
