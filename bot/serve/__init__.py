"""The applicant's chat in a browser, through textual-serve."""
