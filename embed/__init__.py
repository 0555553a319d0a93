"""Trainers (arrays in, vectors out) and the job that feeds them from Neo4j and publishes what they learn."""

import os

# By default torch's idle threads spin, which makes training many times slower whenever anything else wants a core.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")
