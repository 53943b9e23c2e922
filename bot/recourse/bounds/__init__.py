"""Limits on a model's output over a box of applicants, one kind for each family."""
