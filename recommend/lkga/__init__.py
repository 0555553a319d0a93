"""Serving LKGA."""
