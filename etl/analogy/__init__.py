"""Word pairs, and the analogy questions asked of them."""
