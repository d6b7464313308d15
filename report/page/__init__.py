"""The illustrated report: one HTML file that works offline."""
