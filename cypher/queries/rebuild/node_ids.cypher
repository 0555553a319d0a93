// The internal id of every node.
MATCH (node)
RETURN collect(id(node)) AS ids
