// The registrations in some courses that may now belong elsewhere, each with what its learner did in that course: all in
// an implied presentation, and the implied or provisional ones of a course whose presentations have changed or of
// some learners.
// :param {courses: ['PY101'], changed: [], learners: {s122: true}}
MATCH (course:Course) WHERE course.id IN $courses
MATCH (course)<-[:BELONGS_TO]-(run:Presentation)<-[:REGISTERS_FOR]-(registration:Registration)
WHERE run.implied OR registration.stated IS NULL OR registration.provisional
MATCH (learner:Learner)-[:HAS_REGISTRATION]->(registration)-[:HAS_TRANSCRIPT]->(transcript)
WHERE run.implied OR course.id IN $changed OR $learners[learner.id]
RETURN registration.id AS id, learner.id AS learner,
  CASE WHEN registration.stated THEN [registration {
    .attempts, .credits, .groups, course: course.id, result: transcript.result, as_of: registration.as_of.epochSeconds,
    time: registration.registered.epochSeconds, withdrawn: registration.withdrawn.epochSeconds
  }] ELSE [] END AS enrolments,
  [(transcript)-[scored:SCORED_ON]->(item) | scored {
    .score, .banked, assessment: item.id, time: scored.submitted.epochSeconds, as_of: scored.as_of.epochSeconds
  }] AS submissions,
  COLLECT {
    MATCH (learner)-[used:INTERACTED_WITH]->(item) WHERE EXISTS { (item)-[:BELONGS_TO]->(run) }
    UNWIND used.times AS time RETURN {resource: item.id, time: nullIf(time, 0)}
  } AS events,
  COLLECT {
    MATCH (learner)-[completed:SCORED_ON]->(item) WHERE EXISTS { (item)-[:BELONGS_TO]->(run) }
    RETURN {resource: item.id, time: completed.time.epochSeconds}
  } AS completions,
  COLLECT {
    MATCH (learner)-[used:ANSWERED]->(item) WHERE EXISTS { (item)-[:BELONGS_TO]->(run) }
    UNWIND used.times AS time RETURN {exercise: item.id, time: nullIf(time, 0)}
  } AS answers
