"""What staff see of one case."""

from dataclasses import dataclass

from bot.desk.case import Case
from bot.explanation.build import explain
from bot.narrate import story
from bot.narrate.blocks import Blocks, as_text
from bot.narrate.narrator import Narrator
from bot.recourse.results import Constraints


@dataclass(frozen=True)
class Panels:
    script: Blocks
    reasons: Blocks
    technical: Blocks

    @property
    def text(self) -> str:
        return "\n\n".join(map(as_text, (self.script, self.reasons, self.technical)))


def panels(narrator: Narrator, case: Case, constraints: Constraints) -> Panels:
    """Always of the application on file: a what-if never reaches the script, though a lock does."""
    product = narrator.product
    details = narrator.blocks("desk/details.j2", inputs=case.inputs)
    if not case.is_reproduced(product):
        outcome = "approved" if case.approved_on_file else "denied"
        notice = narrator.blocks("desk/unreproduced.j2", outcome=outcome)
        return Panels(narrator.blocks("desk/unreproduced_script.j2", outcome=outcome), notice, details)
    explanation = explain(product, case.encoded(product), constraints=constraints, id=case.id)
    return Panels(
        story.script(narrator, explanation),
        story.compose(narrator, explanation, "desk/reasons.j2"),
        story.compose(narrator, explanation, "desk/technical.j2") + details,
    )
