// The numbers of nodes and of edges, whoever made them.
RETURN COUNT { MATCH () } AS nodes, COUNT { MATCH ()-[]->() } AS edges
