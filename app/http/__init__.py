"""The HTTP service and its page for tutors."""
