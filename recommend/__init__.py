"""What each learner should study next, and why."""
