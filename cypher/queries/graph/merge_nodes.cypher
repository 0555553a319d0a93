// Create or update nodes. Times arrive as seconds since 1970. Replace the <placeholder>.
// :param {rows: [{id: 'PY101', name: 'Programming in Python'}], times: []}
UNWIND $rows AS row
MERGE (node:`<label>` {id: row.id})
SET node += row, node._learngraph = true
FOREACH (key IN [key IN $times WHERE row[key] IS NOT NULL] | SET node[key] = datetime({epochSeconds: row[key], timezone: 'Z'}))
