"""What a notebook calls: `check`, `hint`, `progress`, and the two ends of a homework."""
