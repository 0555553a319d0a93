// Some edges, with properties as in read_nodes.cypher.
// :param {ids: [0]}
UNWIND $ids AS edgeId
MATCH (source)-[edge]->(target) WHERE id(edge) = edgeId
WITH source, edge, target, [key IN keys(edge) WHERE edge[key] IS :: ZONED DATETIME] AS times
RETURN collect({
  source: id(source),
  target: id(target),
  type: type(edge),
  values: [key IN keys(edge) WHERE NOT key IN times | [key, edge[key]]],
  times: [key IN times | [key, toString(edge[key])]]
}) AS rows
