"""The support desk, without its screen: cases, searches, letters and the record."""
