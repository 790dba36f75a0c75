"""Language models: as agents to measure, and as learners of whole games or of single positions."""
