"""The row games: Cinquillo, Sevens and Fan Tan. Private: use the names in `ohhell_env`."""
