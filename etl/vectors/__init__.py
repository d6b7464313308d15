"""Trains, loads and writes word vectors."""
