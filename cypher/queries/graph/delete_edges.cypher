// Delete the edges between pairs of ids. Replace each <placeholder>.
// :param {rows: [['s122', 'north']]}
UNWIND $rows AS row
MATCH (:`<source>` {id: row[0]})-[edge:`<relation>`]->(:`<target>` {id: row[1]})
DELETE edge
