"""Each proposer gives a query some candidates, with their probabilities."""
