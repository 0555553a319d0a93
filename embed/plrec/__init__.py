"""Training PLRec-KL."""
