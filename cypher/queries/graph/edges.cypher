// The edges that leave the given nodes, packed into lists: 25 times as fast as a record an edge. For each source come
// its targets, then a list for each property. A row is a source id and the target ids wanted, or null for all.
// Replace each <placeholder>.
// :param {rows: [['s122', null]], values: ['clicks'], times: ['first']}
UNWIND $rows AS row
MATCH (source:`<source>` {id: row[0]})
CALL (source, row) {
  MATCH (source)-[edge:`<relation>`]->(target:`<target>`)
  WHERE row[1] IS NULL OR target.id IN row[1]
  RETURN collect(edge) AS edges, collect(target.id) AS targets
}
WITH row, edges, targets WHERE edges <> []
RETURN collect([
  row[0],
  [targets]
    + [key IN $values | [edge IN edges | edge[key]]]
    + [key IN $times | [edge IN edges | edge[key].epochSeconds]]
]) AS sources
