"""Serving TransD with item CF."""
