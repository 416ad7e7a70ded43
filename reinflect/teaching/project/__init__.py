"""A project: examples, questions and answers in one file, with a learner that follows them."""
