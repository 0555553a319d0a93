"""Knowledge points for courses that came with none."""
