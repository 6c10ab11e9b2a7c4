"""A student's journal of drills and predictions, and what it makes due for revision."""
