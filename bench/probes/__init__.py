"""Programs that measure one thing and print it as JSON: peers, and what motes' frames hold.

Run one from bench/, as `python3 -m probes.NAME --help`. All need NumPy.
"""
