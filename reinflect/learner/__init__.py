"""The offline learner. It knows no language: all that it uses comes from the training rows.

`model` is the way in, and `ensemble` joins the steps:

1. `text`: read the rows into words, align them, and find their stems.
2. `analysis`: infer each sentence's own features, and derive more pairs from them.
3. `proposers`: neural transducers, log-linear rewriters, analogy, and the source's known forms.
4. `reranker`: describe each candidate, and weigh the descriptions into probabilities.

`evidence` then finds the training rows that support the answer.
"""
