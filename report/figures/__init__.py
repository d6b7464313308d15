"""The charts, made with Altair from the rows of views."""
