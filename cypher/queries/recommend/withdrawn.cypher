// Who had withdrawn from a presentation by a time, in seconds since 1970. With no date, their result tells,
// unless the time is a past one.
// :param {presentation: 'PY101/2026-spring', by: 1772928000, is_past: false}
MATCH (:Presentation {id: $presentation})<-[:REGISTERS_FOR]-(registration:Registration)<-[:HAS_REGISTRATION]-(learner:Learner)
WHERE coalesce(
  registration.withdrawn.epochSeconds <= $by,
  NOT $is_past AND EXISTS { (registration)-[:HAS_TRANSCRIPT]->(transcript WHERE toLower(transcript.result) = 'withdrawn') }
)
RETURN collect(learner.id) AS learners
