"""One applicant's decision, reasons, cross-check and plans, as facts with no prose."""
