"""The rule players of the trick games."""
