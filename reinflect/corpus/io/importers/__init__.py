"""Training tables from what users already have. Each importer finds forms; `pairs` pairs them."""
