"""The agent's tools, as layers that each wrap those below. A module with an `ORDER` is one.

It has `applies(options)`, and a class `Tools` that extends `Layer`. The lowest order is nearest
to the service.
"""
