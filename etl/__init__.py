"""Reads files, computes facts and loads them into the warehouse."""
