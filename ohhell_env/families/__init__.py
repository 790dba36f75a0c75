"""The games. Each family has a folder, whose `family.py` is all that the rest of the project knows of it."""
