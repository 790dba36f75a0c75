"""The row games: Cinquillo, Sevens and Fan Tan. The rules are in `play.py`, and the house rules in `options.py`."""
