// Mark the graph as changed by a little activity. That changes the mark of its facts at most once in so many
// milliseconds, because whatever is worked out from a whole class is then worked out again.
// :param {interval: 3600000}
MATCH (graph:_Graph)
WITH graph, coalesce(graph.absorbed, 0) < timestamp() - $interval AS is_due
SET graph.revision = randomUUID(),
    graph.facts = CASE WHEN is_due THEN randomUUID() ELSE graph.facts END,
    graph.absorbed = CASE WHEN is_due THEN timestamp() ELSE graph.absorbed END
