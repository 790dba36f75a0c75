"""`neural`: the shipped networks, their files, their inputs and their forward pass in NumPy."""
