"""`rlcourse save` and `rlcourse load`: all of a student's work and their journal, in one file.

The site writes and reads the same file, in scripts/everything.js. docs/revision.md has its format.
"""
