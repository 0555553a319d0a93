"""The graph as files again."""
