"""One module for each command of `ohhell`."""
