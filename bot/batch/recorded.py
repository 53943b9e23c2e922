"""What a file says was decided. How a loan turned out, such as repaid or defaulted, is no decision."""

import re

from bot.tables.cells import fold, truth

_APPROVED = r"approved?|accept(ed)?|sanctioned|granted|disbursed|man[zj](oo|u)r|swikrit|मंज़?ूर|स्वीकृत"
_DENIED = (
    r"den(y|ied)|declined?|reject(ed)?|refused?|(un|dis)approved|turned\W+down"
    r"|naman[zj](oo|u)r|aswikrit|kh?arij|नामंज़?ूर|अस्वीकृत|ख़?ारिज"
)
# A cause may follow the verdict, as in "Declined - KYC".
_VERDICT = re.compile(
    rf"(?:(?:loan|auto|manually)\W*)?(?P<not>not\W*)?(?:(?P<denied>{_DENIED})|{_APPROVED})"
    r"(?P<nahi>\W+(nahi|nahin|नहीं))?(?!\w)"
)
_SAYS_DECISION = re.compile(r"decision|approv|sanction")
_SAYS_STATUS_OF_LOAN = re.compile(r"(loan|application)status")


def recorded_approval(heading: str, cell: str | None) -> bool | None:
    """Whether the cell says approved or denied. None for anything else, such as "pending" or "good"."""
    if cell is None:
        return None
    if verdict := _VERDICT.match(cell.casefold().replace("_", " ")):
        negated = bool(verdict["not"] or verdict["nahi"])
        return (None if negated else False) if verdict["denied"] else not negated
    # A "status" of 1 is as often a default as an approval, so a figure needs a plainer heading than a Y.
    word = fold(heading)
    is_plain = _SAYS_DECISION.search(word) or (_SAYS_STATUS_OF_LOAN.fullmatch(word) and not cell[0].isdigit())
    return truth(cell) if is_plain else None
