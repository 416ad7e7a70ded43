"""Find what is wrong or odd in a user's files."""
