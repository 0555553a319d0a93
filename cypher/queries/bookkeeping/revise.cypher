// Mark the graph as changed, so that every reader drops what it has cached. `facts` is false if only a model changed.
// :param {format: 1, facts: true}
MERGE (graph:_Graph {id: 'learngraph'})
  ON CREATE SET graph.format = $format
SET graph.revision = randomUUID(), graph.facts = CASE WHEN $facts THEN randomUUID() ELSE graph.facts END
