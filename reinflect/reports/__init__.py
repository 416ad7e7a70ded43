"""The HTML report, and tables for papers."""
