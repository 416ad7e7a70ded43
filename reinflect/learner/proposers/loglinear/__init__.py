"""A rewriter makes `edits` to a `sentence` by `search`.

Its `stages` are log-linear models over the `crossing` of `contexts` with `query_features`.
"""
