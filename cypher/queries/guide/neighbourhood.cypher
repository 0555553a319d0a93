// A learner with their registrations, background and style, and what they used last.
// :param {learner: 's122'}
MATCH (learner:Learner {id: $learner})
RETURN learner,
  [path = (learner)-[:HAS_REGISTRATION]->()-[:REGISTERS_FOR]->()-[:BELONGS_TO]->() | path] AS courses,
  [path = (learner)-[:HAS_STYLE|LIVES_IN|HAS_EDUCATION|IN_AGE_BAND]->() | path] AS background,
  COLLECT { MATCH path = (learner)-[used:INTERACTED_WITH|ANSWERED]->() RETURN path ORDER BY used.last DESC LIMIT 20 } AS latest
