"""The rows of targets.py, and what runs, saves and draws them.

Only the standard library is used. A child's peak memory counts from its parent's, so anything
large is left to the programs in probes/.
"""
