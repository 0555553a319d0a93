"""Training TransD with item CF."""
