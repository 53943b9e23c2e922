"""Making a product: from a table of past applications, or from the lender's own model."""
