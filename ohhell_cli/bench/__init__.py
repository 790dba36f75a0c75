"""The loops that `ohhell bench` times."""
