"""One folder a language: messages, phrases and number words."""
