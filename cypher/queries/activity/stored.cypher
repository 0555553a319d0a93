// Those of some ids that are stored under a label, with the courses that an item belongs to. Replace the <placeholder>.
// :param {ids: ['intro']}
MATCH (node:`<label>` {_learngraph: true}) WHERE node.id IN $ids
RETURN node.id AS id,
       COLLECT { MATCH (node)-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(course) RETURN DISTINCT course.id } AS courses
