"""Everything that can answer a query, behind one protocol."""
