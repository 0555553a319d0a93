// What most classmates have opened, and a learner has not.
// :param {learner: 's122'}
MATCH (learner:Learner {id: $learner})-[:HAS_REGISTRATION]->()-[:REGISTERS_FOR]->()<-[:BELONGS_TO]-(resource:Resource)
WHERE NOT (learner)-[:INTERACTED_WITH]->(resource)
RETURN DISTINCT resource.name AS resource, COUNT { (resource)<-[:INTERACTED_WITH]-() } AS learners
ORDER BY learners DESC LIMIT 15
