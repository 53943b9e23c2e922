"""Letters that give a decision, its reasons and the options in writing."""
