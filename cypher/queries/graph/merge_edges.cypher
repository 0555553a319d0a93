// Create or update edges, a source node at a time.
// Times stand beside the other properties, as seconds since 1970. Replace each <placeholder>.
// :param {rows: [{source: 's122', edges: [{target: 'intro', properties: {clicks: 3}}]}], times: []}
UNWIND $rows AS row
MATCH (source:`<source>` {id: row.source})
UNWIND row.edges AS given
MATCH (target:`<target>` {id: given.target})
MERGE (source)-[edge:`<relation>`]->(target)
SET edge += coalesce(given.properties, {})
FOREACH (key IN $times |
  SET edge[key] = CASE WHEN given[key] IS NOT NULL THEN datetime({epochSeconds: given[key], timezone: 'Z'}) END)
