"""From text files to words and their contexts."""
