"""Which column is which, whatever the case, spacing and order of the headings."""

import re
from collections.abc import Callable, Mapping, Sequence

from bot.tables.cells import fold
from bot.tables.figures import CURRENCY, SUFFIXES
from bot.tables.kinds import Kind, Number

_NUMBERED = r"(id|no|num|number|ref|#)"
# Each list runs from the surest heading to the least sure.
_IDS = (
    r"id",
    rf"(loan)?(application|appl|app|case|loan|file){_NUMBERED}",
    rf"(applicant|customer|cust|client|borrower|member|account|acct|lead|user|ref|reference){_NUMBERED}",
    r"ref|reference|uuid|uid|skidcurr|(row|record|unique)id|(s|sr|sl|serial)(no|number)",
)
_NAMES = (r"(applicant|customer|cust|client|borrower)?s?(full)?name|naam|नाम", r"applicant|customer|borrower")
_DECISIONS = (
    r"(recorded|final|loan|credit|lenders?)?decision|(is|loan)?approved?|approval(status)?|sanctioned",
    r"(loan|application)status",
    r"status|outcome|result",
)
_LANGUAGES = (r"(applicant|customer)?s?(preferred)?(language|lang)(preference)?|bhasha|भाषा",)
_ENDS_IN_ID = re.compile(r"(?i:(?<!mail)[\W_]id)$|(?<!mail)(?<=[a-z])I[Dd]$")
_BRACKETED = re.compile(r"(?P<name>[^(\[]+)[(\[](?:in )?(?P<unit>[^()\[\]]*)[)\]]|(?P<bare>.+)%")


def id_column(headings: Sequence[str]) -> str | None:
    return _first(_IDS, headings) or next(filter(_ENDS_IN_ID.search, headings), None)


def name_column(headings: Sequence[str]) -> str | None:
    return _first(_NAMES, headings)


def decision_column(headings: Sequence[str]) -> str | None:
    """The heading under which a lender would record what it decided."""
    return _first(_DECISIONS, headings)


def language_column(headings: Sequence[str]) -> str | None:
    return _first(_LANGUAGES, headings)


def _first(patterns: Sequence[str], headings: Sequence[str]) -> str | None:
    folded = [(heading, fold(heading)) for heading in headings]
    return next((name for pattern in patterns for name, word in folded if re.fullmatch(pattern, word)), None)


def locate(headings: Sequence[str], kinds: Mapping[str, Kind]) -> dict[str, list[int]]:
    """The positions of each known column that is present: more than one where its heading is repeated."""
    found: dict[str, list[int]] = {}
    free = dict(enumerate(headings))
    folded = {position: fold(heading) for position, heading in free.items()}

    def claim(matches: Callable[[int, str], bool]) -> None:
        claims = {name: [at for at in free if matches(at, name)] for name in kinds if name not in found}
        claimed = [position for positions in claims.values() for position in positions]
        for name, positions in claims.items():
            # A heading that two columns could equally claim goes to neither.
            if positions and all(claimed.count(position) == 1 for position in positions):
                found[name] = positions
                for position in positions:
                    del free[position]

    names = {name: fold(name) for name in kinds}
    spellings = {name: {names[name], *map(fold, kind.aliases)} for name, kind in kinds.items()}
    claim(lambda at, name: free[at] == name)
    claim(lambda at, name: folded[at] == names[name])
    claim(lambda at, name: folded[at] in spellings[name])
    claim(lambda at, name: _without_unit(free[at], kinds[name]) in spellings[name])
    return found


def _without_unit(heading: str, kind: Kind) -> str | None:
    """The folded name in "Tenure (months)", if that is the column's own unit. "(lakhs)" never is."""
    found = _BRACKETED.fullmatch(heading.casefold())
    if not found or not isinstance(kind, Number):
        return None
    unit = fold(found["unit"] or "%")
    if CURRENCY.fullmatch(unit):
        agrees = kind.unit == "money" and kind.multiplier == 1
    elif SUFFIXES.get(unit) == "percent":
        agrees = kind.percent == "whole"
    else:
        agrees = unit in SUFFIXES and SUFFIXES[unit] == kind.unit
    return fold(found["name"] or found["bare"]) if agrees else None
