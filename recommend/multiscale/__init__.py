"""Serving multiscale fusion."""
