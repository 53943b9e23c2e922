"""What a person can change to be approved."""
