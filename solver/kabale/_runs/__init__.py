"""Play many deals, and say how often they were won.

`api` turns a request into a `spec`, whose `deals` say what is played. The `runner` has `workers`
play them, and hands their `rows`, in deal order, to the `results` and the `store`.
"""
