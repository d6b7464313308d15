"""One function per command. Heavy imports wait inside the functions."""
