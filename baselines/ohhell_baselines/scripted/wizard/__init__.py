"""The rule players of Wizard. They judge the suits as in the other trick games."""
