"""The offline learner. It knows no language: all that it uses comes from the training rows."""
