"""From target columns to labels or numbers, and the task that they set."""
