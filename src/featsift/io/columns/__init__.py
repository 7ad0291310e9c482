"""What a table's columns mean: their types, their roles, and which can be features."""
