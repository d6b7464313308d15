"""Tables, views, macros and loading steps, as SQL files."""
