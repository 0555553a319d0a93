// The id and the property names of a node with one of some ids, and the presentations that it belongs to. Replace <label>.
// :param {ids: ['picturing-lists']}
MATCH (node:`<label>` {_learngraph: true}) WHERE node.id IN $ids
RETURN node.id AS id, keys(node) AS properties, [(node)-[:BELONGS_TO]->(run:Presentation) | run.id] AS presentations
