"""The local web app: thin routes over `teaching`."""
