"""What users play on: one `Game`, or a `Batch` of them."""
