// Some learners' region, education and age band, what they have opened, and when they first did (0 if not known).
// :param {learners: ['s122']}
MATCH (learner:Learner)
WHERE learner.id IN $learners
CALL (learner) {
  MATCH (learner)-[opened:INTERACTED_WITH]->(resource:Resource)
  RETURN collect(resource.id) AS resources, collect(coalesce(opened.first.epochSeconds, 0)) AS times
}
RETURN learner.id AS learner, resources, times,
       [(learner)-[has:LIVES_IN|HAS_EDUCATION|IN_AGE_BAND]->(value) | [type(has), value.id]] AS background
