"""Jinja templates: what is said, and in what order."""
