"""A loan product: its features, rules and model, and the folder that holds them."""
