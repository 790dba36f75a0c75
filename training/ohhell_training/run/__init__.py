"""What surrounds the learning: the run's folder, checkpoints, the monitor and the loop over iterations."""
