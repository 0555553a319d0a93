// The resources or exercises that no catalogue lists, and whose every event or answer has an id, as those from xAPI do.
// Replace the <placeholder>.
// :param {pattern: '[0-9a-f-]{36}'}
MATCH (item:`<label>` {_learngraph: true})
WHERE item.listed IS NULL
  AND NOT EXISTS { (item)<-[activity:INTERACTED_WITH|ANSWERED]-() WHERE activity.sources IS NULL OR '' IN activity.sources }
  AND NOT EXISTS { (item)-[:BELONGS_TO]->(:Chapter) }
  AND NOT EXISTS { (item)-[content:CONTAINS]->() WHERE NOT coalesce(content.inferred, false) }
RETURN item.id AS id, coalesce(item.name, item.id) AS name, item.url AS url,
       head([(item)-[:HAS_TYPE]->(type) | type.id]) AS type,
       EXISTS { (item)<-[activity:INTERACTED_WITH|ANSWERED]-() WHERE any(id IN activity.sources WHERE id =~ $pattern) } AS has_statement_ids
