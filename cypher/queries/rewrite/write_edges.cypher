// Update properties of some edges.
// :param {rows: [['5:0:0', {stated: '2026'}]]}
UNWIND $rows AS row
MATCH ()-[edge]->() WHERE elementId(edge) = row[0]
SET edge += row[1]
