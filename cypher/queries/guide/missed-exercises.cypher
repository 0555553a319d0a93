// The exercises that a learner got wrong at their latest attempt, and unopened resources on the same points.
// :param {learner: 's122'}
MATCH missed = (learner:Learner {id: $learner})-[answered:ANSWERED]->()-[:CONTAINS]->(point)
WHERE NOT answered.correct[-1]
RETURN missed,
  [path = (resource:Resource)-[:CONTAINS]->(point) WHERE NOT (learner)-[:INTERACTED_WITH]->(resource) | path][..3] AS unopened
LIMIT 25
