"""What a message points at beside the fields: an option, a glossary term, a language."""

from bot.understand.lexicon import lexicon
from bot.understand.tokens import Line

_PLACES = ("first", "second", "third", "fourth", "fifth")
_LAST_PLACE = 20


def option_in(line: Line, *, listing: bool = False) -> int | None:
    """The number in "option 2" or "the second one". With `listing`, "second" alone is enough."""
    numbers = lexicon().numbers.values
    for at, token in enumerate(line):
        counted = float(token.word) if token.digits else numbers.get(token.word)
        place = next((place for place, mark in enumerate(_PLACES, 1) if mark in token.marks), None)
        if counted in range(1, _LAST_PLACE) and line.marked(at + 1, "ordinal"):
            place, at = int(counted or 0), at + 1
        if place and (listing or line.marked(at + 1, "option", "that_one")):
            return place
        numbered = line.marked(at - 1, "option") or (
            line.marked(at - 2, "option") and line.marked(at - 1, "numbered")
        )
        if (
            counted in range(1, _LAST_PLACE)
            and numbered
            and (token.digits or not line.marked(at, "not_number"))
        ):
            return int(counted or 0)
    return None


def terms_in(line: Line) -> tuple[str, ...]:
    return tuple(dict.fromkeys(term for _, _, terms in lexicon().terms.find(line.words()) for term in terms))


def wanted_language(line: Line) -> str | None:
    """The language named and not turned down: "English nahi aati, Hindi mein bolo"."""
    wanted = [
        codes[0]
        for start, end, codes in lexicon().language_names.find(line.words())
        if not line.preceded(start, "not_before", "instead_of", "from", reach=3)
        and not line.followed(end, "not_after", "in_place", "weak", reach=3)
    ]
    return wanted[-1] if wanted else None


def written_in(text: str, line: Line) -> str | None:
    """The language of a message's script, or else of its small words, which are seldom borrowed."""
    words = lexicon()
    letters = sum(map(str.isalpha, text))
    for code, script in words.scripts.items():
        if len(line) > 1 and 2 * sum(letter in script for letter in text) > letters:
            return code
    code, most, runner_up = words.language_of(line.words())
    return code if most >= 2 and most > 2 * runner_up else None
