"""The keys in the footer and in the help. A binding's description is the key of a phrase."""

from typing import TYPE_CHECKING, Any

from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen
from textual.style import Style
from textual.widgets import Static

if TYPE_CHECKING:
    from bot.narrate.narrator import Narrator


def described_keys(screen: Screen[Any], narrator: "Narrator") -> list[tuple[Binding, str]]:
    """The live bindings that have a phrase, each with that phrase. Function keys come first."""
    live = {
        active.binding.description: active.binding for active in reversed(screen.active_bindings.values())
    }
    described = [(binding, narrator.say(key)) for key, binding in live.items() if narrator.has(key)]
    return sorted(described, key=lambda pair: (not pair[0].key.startswith("f"), key_name(pair[0])))


def key_name(binding: Binding) -> str:
    return binding.key_display or binding.key.title()


class KeyBar(Static):
    """A footer in the reader's language."""

    DEFAULT_CSS = "KeyBar { dock: bottom; height: auto; max-height: 2; background: $panel; padding: 0 1; }"

    _narrator: "Narrator | None" = None

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._keys_changed)

    def _keys_changed(self, screen: Screen[Any]) -> None:
        # With nothing in focus, as when the window is not, the last keys stay up.
        if self._narrator and screen.focused:
            self.show(self._narrator)

    def show(self, narrator: "Narrator") -> None:
        self._narrator = narrator
        # No-break spaces keep a key with its meaning when a narrow screen wraps the bar.
        keys = (
            Content.assemble((key_name(binding), "bold $accent"), f" {meaning}".replace(" ", "\xa0")).stylize(
                Style.from_meta({"@click": f"app.simulate_key({binding.key!r})"})
            )
            for binding, meaning in described_keys(self.screen, narrator)
            if binding.show
        )
        self.update(Content("  ").join(keys))
