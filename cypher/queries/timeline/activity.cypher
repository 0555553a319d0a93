// When each of some learners visited resources, submitted to assessments and answered on knowledge points.
// The three maps give a number to each that is wanted, and the rest is left out.
// :param {learners: ['s122'], resources: {`picturing-lists`: 0}, assessments: {}, points: {}}
UNWIND range(0, size($learners) - 1) AS row
MATCH (learner:Learner {id: $learners[row]})
CALL (learner) {
  MATCH (learner)-[opened:INTERACTED_WITH]->(resource)
  WITH opened, $resources[resource.id] AS number WHERE number IS NOT NULL
  RETURN [collect(number), collect(opened.times)] AS visits
}
CALL (learner) {
  MATCH (learner)-[:HAS_REGISTRATION]->()-[:HAS_TRANSCRIPT]->()-[scored:SCORED_ON]->(assessment)
  WITH scored, $assessments[assessment.id] AS number WHERE number IS NOT NULL
  RETURN [collect(number), collect([coalesce(scored.submitted.epochSeconds, 0)])] AS submissions
}
CALL (learner) {
  MATCH (learner)-[answered:ANSWERED]->()-[:CONTAINS]->(point)
  WITH answered, $points[point.id] AS number WHERE number IS NOT NULL
  WITH answered, number, range(0, size(answered.times) - 1) AS attempts
  RETURN [collect(number), collect([at IN attempts WHERE answered.correct[at] | answered.times[at]])] AS right,
         [collect(number), collect([at IN attempts WHERE NOT answered.correct[at] | answered.times[at]])] AS wrong
}
RETURN row, visits, submissions, right, wrong
