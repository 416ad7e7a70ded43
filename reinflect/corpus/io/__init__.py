"""Read and write tables, and the submission zip."""
