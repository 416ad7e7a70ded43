"""Each vendor's protocol, behind `Model`."""
