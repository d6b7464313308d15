"""Lexicons, and the words that each retriever ranks for a stimulus."""
