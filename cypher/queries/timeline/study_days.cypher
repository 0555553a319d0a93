// For each learner of a presentation: the time of registration, the time of their last event, answer or submission of
// each day, and whether they are registered in another run of the course.
// :param {presentation: 'PY101/2026-spring', before: null}
MATCH (run:Presentation {id: $presentation})-[:BELONGS_TO]->(course:Course)
CALL (run) {
  MATCH (run)<-[:BELONGS_TO]-()<-[activity:INTERACTED_WITH|ANSWERED]-(learner:Learner)
  RETURN learner, activity.times AS times
  UNION ALL
  MATCH (run)<-[:REGISTERS_FOR]-(registration:Registration)<-[:HAS_REGISTRATION]-(learner:Learner)
  RETURN learner, [0] + [(registration)-[:HAS_TRANSCRIPT]->()-[scored:SCORED_ON]->() | scored.submitted.epochSeconds] AS times
}
UNWIND times AS time
WITH run, course, learner, time WHERE time <= coalesce($before - 1, time)
WITH run, course, learner, time / 86400 AS day, max(time) AS time
WITH run, course, learner, collect(time) AS times
MATCH (learner)-[:HAS_REGISTRATION]->(registration:Registration)-[:REGISTERS_FOR]->(run)
RETURN learner.id AS learner, registration.registered.epochSeconds AS registered, times, EXISTS {
  (learner)-[:HAS_REGISTRATION]->()-[:REGISTERS_FOR]->(other WHERE other <> run)-[:BELONGS_TO]->(course)
} AS has_other_run
ORDER BY learner
