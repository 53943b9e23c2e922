"""Models as plain arrays, over the lender's own features."""
