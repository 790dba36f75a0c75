"""The trick games: Oh Hell, Pocha and Podrida. Private: use the names in `ohhell_env`."""
