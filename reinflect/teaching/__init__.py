"""From a list of sentences, through a speaker's answers, to exercises."""
