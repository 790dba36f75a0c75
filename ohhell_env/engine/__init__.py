"""What runs any family: presets and rules files, arrays of games, the referee and threads."""
