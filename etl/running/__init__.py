"""What every step needs to run: workers, compiled kernels, progress and rule versions."""
