// The presentations that some learners are registered for.
// :param {learners: ['s122']}
MATCH (learner:Learner)-[:HAS_REGISTRATION]->(registration:Registration)-[:REGISTERS_FOR]->(run:Presentation)
WHERE learner.id IN $learners
RETURN learner.id AS learner, run.id AS presentation, registration.stated IS NOT NULL AS stated, registration.id AS id
