// Record that a migration has finished. The data counts as changed, so no pulse from before it is served, not even one
// that an older models file brings.
// :param {format: 2}
MATCH (graph:_Graph)
SET graph.format = $format, graph.revision = randomUUID(), graph.facts = randomUUID()
