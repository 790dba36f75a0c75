"""A model of where the hidden cards lie, from the bids and plays so far. `--tells` gives a network one."""
