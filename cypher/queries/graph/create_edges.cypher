// Create edges that are known to be new, a source node at a time: looking for each would take half as long again.
// Times stand beside the other properties, as seconds since 1970. Replace each <placeholder>.
// :param {rows: [{source: 's122', edges: [{target: 'intro', properties: {clicks: 3}}]}], times: []}
UNWIND $rows AS row
MATCH (source:`<source>` {id: row.source})
UNWIND row.edges AS given
MATCH (target:`<target>` {id: given.target})
CREATE (source)-[edge:`<relation>`]->(target)
SET edge += coalesce(given.properties, {})
FOREACH (key IN $times |
  SET edge[key] = CASE WHEN given[key] IS NOT NULL THEN datetime({epochSeconds: given[key], timezone: 'Z'}) END)
