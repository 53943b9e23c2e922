"""Turns a fitted estimator into plain arrays, and checks the copy against the original."""
