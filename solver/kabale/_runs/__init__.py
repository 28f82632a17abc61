"""Play many deals, and say how often they were won.

`api` turns a request into a `spec`. The `runner` has `workers` play it, and hands their rows,
in deal order, to the `results` and the `store`.
"""
