"""From a path to bytes, lines and records: archives, compression, encodings and limits."""
