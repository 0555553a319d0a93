// The chapters of a learner's courses, in order, with some of their resources.
// :param {learner: 's122'}
MATCH (:Learner {id: $learner})-[:HAS_REGISTRATION]->()-[:REGISTERS_FOR]->(run)
MATCH outline = (run)<-[:BELONGS_TO]-(chapter:Chapter)
RETURN outline, [path = (chapter)<-[:BELONGS_TO]-(:Resource) | path][..4] AS resources
ORDER BY chapter.position LIMIT 20
