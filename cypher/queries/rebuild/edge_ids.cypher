// The internal id of every edge.
MATCH ()-[edge]->()
RETURN collect(id(edge)) AS ids
