// Every learner who is registered where there are exercises, or has answered one.
MATCH (learner:Learner {_learngraph: true})
WHERE EXISTS { (learner)-[:ANSWERED]->(:Exercise) } OR EXISTS {
  MATCH (learner)-[:HAS_REGISTRATION]->(:Registration)-[:REGISTERS_FOR]->(run:Presentation)
  WHERE EXISTS { (:Exercise)-[:BELONGS_TO]->(run) }
}
WITH learner ORDER BY learner.id
RETURN collect(learner.id) AS learners
