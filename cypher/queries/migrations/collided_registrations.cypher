// The pairs of a presentation and a learner that share a registration with a pair whose presentation id is longer.
MATCH (registration:Registration {_learngraph: true}) WHERE COUNT { (registration)-[:REGISTERS_FOR]->() } > 1
MATCH (learner)-[:HAS_REGISTRATION]->(registration)-[:REGISTERS_FOR]->(run)
WHERE registration.id = run.id + '/' + learner.id
  AND EXISTS { (registration)-[:REGISTERS_FOR]->(other WHERE size(other.id) > size(run.id)) }
RETURN run.id AS presentation, learner.id AS learner
