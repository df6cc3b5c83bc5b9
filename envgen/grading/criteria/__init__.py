"""The conditions of the reward, one to a file. Every module here that has an `ORDER` is one.

A criterion has `faults(case)`, which yields a `Fault` for each way in which a trace fails it, and
`variants(bench)`, which yields the wrong and right `Variant`s that audit it.
"""
