// Who has answered some exercises.
// :param {exercises: ['7/31']}
MATCH (learner:Learner)-[:ANSWERED]->(exercise:Exercise)
WHERE exercise.id IN $exercises
RETURN learner.id AS learner, exercise.id AS exercise
