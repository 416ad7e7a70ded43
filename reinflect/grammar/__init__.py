"""What the user knows, as spreadsheets: `tables` finds and reads them, and a module parses each kind."""
