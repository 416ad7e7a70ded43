"""Score predictions, and make and check submissions."""
