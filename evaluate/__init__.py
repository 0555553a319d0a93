"""How good each method is: splits, metrics, reports, and the papers' experiments."""
