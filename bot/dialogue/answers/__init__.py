"""The answers to questions, a module for each family."""
