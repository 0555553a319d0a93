"""Serving the exercise GCN."""
