"""The parts of the soak run: lenders, generated applicants, and a checker that shares no logic with Kyun."""
