"""Training the exercise GCN."""
