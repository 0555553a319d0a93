"""What a tutor wants to see of a learner, and of a class."""
