"""Training LKGA."""
