// The learners whose registration for a presentation is dated at or after a time, in seconds since 1970, or is implied
// only by what they did from then on.
// :param {presentation: 'PY101/2026-spring', moment: 1772323200}
MATCH (run:Presentation {id: $presentation})<-[:REGISTERS_FOR]-(registration)<-[:HAS_REGISTRATION]-(learner:Learner)
WHERE CASE
  WHEN registration.stated THEN registration.registered.epochSeconds >= $moment
  ELSE NOT EXISTS {
    (learner)-[did:INTERACTED_WITH|ANSWERED]->()-[:BELONGS_TO]->(run) WHERE did.times[0] < $moment
  } AND NOT EXISTS {
    (registration)-[:HAS_TRANSCRIPT]->()-[scored:SCORED_ON]->() WHERE coalesce(scored.submitted.epochSeconds, 0) < $moment
  }
END
RETURN collect(learner.id) AS learners
