"""What an agent is, how one is loaded, and the one loop in which seated agents move."""
