"""Moodle's gradebook, activity completion and quiz reports, which have a column for each item and no ids."""
