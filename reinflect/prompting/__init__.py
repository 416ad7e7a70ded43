"""Turn a query into a prompt, and a reply into an answer."""
