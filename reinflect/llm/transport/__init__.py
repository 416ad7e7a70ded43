"""Get replies out of a server: retries, pacing and batches."""
