"""Counterfactuals turned on the model itself: what it does to a whole population."""
