"""Human data: the sheets of the two experiments, and the answers to them."""
