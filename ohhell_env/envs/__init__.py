"""The PettingZoo and Gymnasium environments, and their ids."""
