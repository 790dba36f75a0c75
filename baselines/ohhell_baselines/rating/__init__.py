"""One score for an agent, on a fixed suite of tables and opponents."""
