// Create the edges that read_edges.cypher returned.
// :param {rows: [{source: 0, target: 1, type: 'CITES', values: [], times: []}]}
UNWIND $rows AS row
MATCH (source) WHERE id(source) = row.source
MATCH (target) WHERE id(target) = row.target
CREATE (source)-[edge:$(row.type)]->(target)
FOREACH (pair IN row.values | SET edge[pair[0]] = pair[1])
FOREACH (pair IN row.times | SET edge[pair[0]] = datetime(pair[1]))
