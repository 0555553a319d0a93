// For each of some learners: their presentations, and each exercise that they answered with its times and outcomes.
// :param {learners: ['s122']}
MATCH (learner:Learner)
WHERE learner.id IN $learners
RETURN learner.id AS learner,
       [(learner)-[:HAS_REGISTRATION]->(:Registration)-[:REGISTERS_FOR]->(run:Presentation) | run.id] AS presentations,
       [(learner)-[edge:ANSWERED]->(exercise:Exercise) | [exercise.id, edge.times, edge.correct]] AS answers
