"""The command line and the Python API. They hold no logic of their own."""
