"""PLRec-KL's comparison of three-level retrieval by traversal, graph_D, and by vectors, embed_M."""
