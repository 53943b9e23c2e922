"""Kyun: why a loan was denied, and what to change."""
