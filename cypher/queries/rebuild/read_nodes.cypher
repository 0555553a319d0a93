// Some nodes, with properties as pairs of a key and a value. Datetimes are text, as the driver renames the zone Z.
// :param {ids: [0], vectors: ['node2vec']}
UNWIND $ids AS nodeId
MATCH (node) WHERE id(node) = nodeId
WITH node,
  [key IN keys(node) WHERE node[key] IS :: ZONED DATETIME] AS times,
  [key IN $vectors WHERE node._learngraph AND node[key] IS NOT NULL] AS vectors
RETURN collect({
  id: id(node),
  labels: labels(node),
  values: [key IN keys(node) WHERE NOT key IN times + vectors | [key, node[key]]],
  times: [key IN times | [key, toString(node[key])]],
  vectors: [key IN vectors | [key, node[key]]]
}) AS rows
