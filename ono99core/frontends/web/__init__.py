"""The table and the rule editor, in a browser. `server.serve` runs them.

This file imports nothing, so that the process of a job loads no web framework.
"""
