"""What any program needs: checks on arguments, limits, files, settings and plain text. It knows no game."""
