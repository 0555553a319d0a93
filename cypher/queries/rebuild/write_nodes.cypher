// Give empty nodes the labels and properties that read_nodes.cypher returned. Vectors are stored as 32-bit floats.
// :param {rows: [{id: 0, labels: ['Note'], values: [['id', 'a']], times: [], vectors: []}]}
UNWIND $rows AS row
MATCH (node) WHERE id(node) = row.id
SET node:$(row.labels)
FOREACH (pair IN row.values | SET node[pair[0]] = pair[1])
FOREACH (pair IN row.times | SET node[pair[0]] = datetime(pair[1]))
WITH node, row
UNWIND row.vectors AS pair
CALL db.create.setNodeVectorProperty(node, pair[0], pair[1])
