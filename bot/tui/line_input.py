"""The line that a person types on."""

from textual import events
from textual.widgets import Input


class LineInput(Input):
    """Textual runs a key's binding after any letters that are already queued.

    Over a slow link those arrive in bursts, and "36, Enter, yes" would be sent as "36y". So the keys
    that must keep their place among the letters are handled here, in turn.
    """

    def on_mount(self) -> None:
        self.cursor_blink = False

    async def on_key(self, key: events.Key) -> None:
        if key.key == "enter":
            await self.action_submit()
            self.clear()
        elif key.key == "backspace":
            self.action_delete_left()
        else:
            return
        key.stop()

    def on_paste(self, paste: events.Paste) -> None:
        # Left alone, Input would keep the first line and drop the rest.
        paste.text = " ".join(paste.text.split())
