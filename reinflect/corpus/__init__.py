"""Examples and their changes, and the files that hold them."""
