"""The rule players of the row games."""
