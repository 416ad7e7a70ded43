"""Score and compare predictions: submissions, ablations, cross-validation and reports."""
