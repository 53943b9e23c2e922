"""Finds faults in phrases and templates before a reader meets them: ours, a translator's or a lender's."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from jinja2 import meta, nodes

from bot.errors import KyunError, did_you_mean
from bot.languages import DEFAULT_LANGUAGE, Language, language, languages, package_folder
from bot.narrate.catalogue import Phrase, PoFile, own_files, shipped_files
from bot.narrate.contacts import CONTACTS, read_contacts
from bot.narrate.narrator import HELPERS
from bot.narrate.templating import TEMPLATES, naming_syntax_errors, own_templates, sandbox

# A language that is for letters alone needs only these.
_LETTER_DOMAINS = ("narrative.po", "letters.po")
# Regulation B notices are written in English only.
_ENGLISH_ONLY = "reg_b."
_GIVEN = re.compile(r"\bGiven:([\w\s,]*)")

Phrases = Mapping[str, Phrase]


@dataclass(frozen=True)
class Use:
    """A call of `say` with a key that is written out."""

    where: str
    key: str
    given: frozenset[str] | None  # None where the values come from a mapping.


def english_phrases() -> dict[str, Phrase]:
    files = shipped_files(language(DEFAULT_LANGUAGE))
    return {key: phrase for file in files for key, phrase in file.phrases.items()}


def shipped_templates() -> dict[str, str]:
    folder = package_folder("templates")
    return {
        file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in sorted(folder.rglob("*.j2"))
    }


def language_faults(spoken: Language) -> Iterator[str]:
    """Phrases that a language's folder lacks, holds twice or gets wrong."""
    english, seen = english_phrases(), set[str]()
    for file in shipped_files(spoken):
        yield from _phrase_faults(file, english, complete=True)
        yield from (f"{file.path}: {key!r} is in another file too." for key in seen & file.phrases.keys())
        seen |= file.phrases.keys()
    for file in shipped_files(language(DEFAULT_LANGUAGE)):
        if spoken.chat or file.path.endswith(_LETTER_DOMAINS):
            lacking = (key for key in file.phrases if key not in seen and not key.startswith(_ENGLISH_ONLY))
            yield from (f"locales/{spoken.locale}: {key!r} has no translation." for key in lacking)


def override_faults(overrides: Mapping[str, str]) -> Iterator[str]:
    """What is wrong with a lender's own templates, phrases and contacts, a sentence for each fault."""
    english, known = english_phrases(), {CONTACTS, *(TEMPLATES + name for name in own_templates(overrides))}
    added: dict[str, Phrase] = {}
    for spoken in languages().values():
        for file in own_files(overrides, spoken):
            known.add(file.path)
            try:
                new = {key: phrase for key, phrase in file.phrases.items() if _is_said(key, overrides)}
                added |= new
                yield from _phrase_faults(file, new | english, complete=False)
            except KyunError as error:
                yield str(error)
    for name, source in own_templates(overrides).items():
        yield from template_faults(name, source, added | english, overrides)
    folders = ", ".join(f"locales/{spoken.locale}/" for spoken in languages().values())
    yield from (
        f"{path} is never read. Catalogues go in {folders}." for path in sorted(overrides.keys() - known)
    )
    try:
        read_contacts(overrides)
    except KyunError as error:
        yield str(error)


def template_faults(name: str, source: str, phrases: Phrases, overrides: Mapping[str, str]) -> Iterator[str]:
    """A template may read only the helpers, and what the comment `Given: a, b.` of the original lists."""
    path, shipped = TEMPLATES + name, shipped_templates()
    if name not in shipped and not _is_said(name, overrides):
        yield f"{path} replaces no template, and none includes it.{did_you_mean(name, shipped)}"
    try:
        with naming_syntax_errors(path):
            tree = sandbox(overrides).parse(source)
            read = meta.find_undeclared_variables(tree)
    except KyunError as error:
        yield str(error)
        return
    declared = _GIVEN.search(shipped.get(name, source))
    given = {*HELPERS, *(re.findall(r"\w+", declared[1]) if declared else ())}
    # Jinja counts a name that is set in only one branch as undeclared.
    assigned = {node.name for node in tree.find_all(nodes.Name) if node.ctx == "store"}
    for variable in sorted(read - given - assigned):
        yield f"{path} reads {variable!r}, which is not in its 'Given:' list.{did_you_mean(variable, given)}"
    for other in meta.find_referenced_templates(tree):
        if other and other not in shipped and TEMPLATES + other not in overrides:
            yield f"{path} includes {other!r}, which does not exist.{did_you_mean(other, shipped)}"
    for use in _uses(path, tree):
        yield from use_faults(use, phrases)


def use_faults(use: Use, phrases: Phrases) -> Iterator[str]:
    if use.key not in phrases:
        yield f"{use.where}: there is no phrase {use.key!r}.{did_you_mean(use.key, phrases)}"
    elif use.given is not None and (lacking := phrases[use.key].placeholders - use.given):
        yield f"{use.where}: {use.key!r} is not given {', '.join(sorted(lacking))}."


def _uses(path: str, tree: nodes.Template) -> Iterator[Use]:
    for call in tree.find_all(nodes.Call):
        if isinstance(call.node, nodes.Name) and call.node.name == "say" and call.args:
            given = None if call.dyn_kwargs else frozenset(keyword.key for keyword in call.kwargs)
            yield from (Use(f"{path}, line {call.lineno}", key, given) for key in _keys(call.args[0]))


def _keys(node: nodes.Expr | None) -> list[str]:
    if isinstance(node, nodes.CondExpr):
        return _keys(node.expr1) + _keys(node.expr2)
    return [str(node.value)] if isinstance(node, nodes.Const) else []


def _is_said(name: str, overrides: Mapping[str, str]) -> bool:
    """Whether one of the lender's templates names this phrase or template."""
    return any(re.search(f"[\"']{re.escape(name)}[\"']", text) for text in own_templates(overrides).values())


def _phrase_faults(file: PoFile, originals: Phrases, *, complete: bool) -> Iterator[str]:
    """A translation must be `complete`: a lender's rewording may leave a placeholder out."""
    for key, phrase in file.phrases.items():
        if key not in originals:
            yield f"{file.path}: there is no phrase {key!r} in English.{did_you_mean(key, originals)}"
            continue
        wanted = originals[key].placeholders
        extra, lacking = phrase.placeholders - wanted - _count(originals[key]), wanted - phrase.placeholders
        if not phrase.usable:
            yield f"{file.path}: {key!r} is empty or marked fuzzy."
        elif extra or (complete and lacking):
            allowed = ", ".join(f"{{{name}}}" for name in sorted(wanted)) or "none"
            yield f"{file.path}: {key!r} has the wrong placeholders. The English has: {allowed}."


def _count(phrase: Phrase) -> set[str]:
    return {"count"} if len(phrase.forms) > 1 else set()
