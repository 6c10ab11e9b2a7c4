"""Exams made of drills: `rlcourse paper` prints them, and `rlcourse quiz` sets them in Moodle."""
