"""Serving the default ranker."""
