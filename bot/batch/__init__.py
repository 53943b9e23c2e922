"""A file of applicants: read as a product's rows, and explained in order."""
