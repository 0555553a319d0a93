"""Serving PLRec-KL."""
