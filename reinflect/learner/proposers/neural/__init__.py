"""A neural edit transducer. JAX trains it, and the same `network` runs on NumPy afterwards."""
