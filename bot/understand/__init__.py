"""A line of English, Hinglish or Hindi in, its meaning out."""
