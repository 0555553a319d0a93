"""Training multiscale fusion."""
