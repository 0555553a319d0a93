// The presentations that each of some learners is registered for, the latest first. No row means no such learner.
// :param {learners: ['s122']}
UNWIND $learners AS id
MATCH (learner:Learner {id: id, _learngraph: true})
RETURN id, COLLECT {
  MATCH (learner)-[:HAS_REGISTRATION]->(:Registration)-[:REGISTERS_FOR]->(run:Presentation)
  RETURN run.id ORDER BY run.starts DESC, run.id
} AS presentations
