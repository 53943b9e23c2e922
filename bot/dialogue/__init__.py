"""The conversation: a state and a meaning in, a new state and replies out."""
