"""The illustrated report, and the figures that it shares with `export`."""
