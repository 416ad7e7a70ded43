"""The offline learner. It knows no language: all that it uses comes from the training rows.

`model` is the way in, and `grammar` joins the steps:

1. Read: `orthography`, `sounds`, `lexicon`, `alignment`.
2. Infer each sentence's own features: `constraints`, `analysis`. Make more pairs: `derivation`.
3. Propose: `rewriting` (the smallest edits, or regenerating from a `skeleton`), `analogy`, `siblings`.
4. Judge and rank: `critics`, `recognition`, `ranking`. Carry over irregular `stems`. Give `evidence`.

A rewriter makes `edits` to a `sentence` by `search`. Its `stages` are `loglinear` models over the
`crossing` of `cues` with `facts`.
"""
