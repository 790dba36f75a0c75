"""The trick games: Oh Hell, Pocha and Podrida. The rules are in `play.py`, and the house rules in `options.py`."""
