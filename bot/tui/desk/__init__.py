"""The support desk's screen."""
