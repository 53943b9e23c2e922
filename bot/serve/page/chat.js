const terminal = document.getElementById("terminal");
terminal.dataset.sessionWebsocketUrl = `${location.origin.replace(/^http/, "ws")}/ws`;
terminal.dataset.fontSize = innerWidth < 600 ? 13 : 16;

// textual-serve opens a download in a new window, which browsers block as a pop-up.
// Following it as a link saves the file and leaves the chat where it is.
window.open = (address) => {
  if (String(address).startsWith(`${location.origin}/download/`)) {
    Object.assign(document.createElement("a"), { href: address, download: "" }).click();
  }
  return null;
};

// So that a visitor can type at once. The terminal is made by textual-serve's own load handler.
addEventListener("load", () => setTimeout(() => terminal.querySelector("textarea").focus()));
