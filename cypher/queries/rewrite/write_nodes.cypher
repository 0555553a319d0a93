// Update properties of some nodes. A null removes one.
// :param {rows: [['4:0:0', {name: 'Leaves'}]]}
UNWIND $rows AS row
MATCH (node) WHERE elementId(node) = row[0]
SET node += row[1]
