// Delete some items, and the proposed knowledge points that nothing else contains. Replace the <placeholder>.
// :param {ids: ['https://lms.example/message?id=4']}
MATCH (item:`<label>` {_learngraph: true}) WHERE item.id IN $ids
OPTIONAL MATCH (item)-[:CONTAINS]->(point:KnowledgePoint {inferred: true})
WITH collect(DISTINCT item) AS items, collect(DISTINCT point) AS points
WITH items, [point IN points WHERE NOT EXISTS { (point)<-[:CONTAINS]-(other) WHERE NOT other IN items }] AS orphans
UNWIND items + orphans AS node
DETACH DELETE node
