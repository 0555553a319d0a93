// The background, enrolments and submissions of some learners as rows of the plain tables, and their registrations.
// :param {people: ['s122']}
MATCH (learner:Learner {_learngraph: true}) WHERE learner.id IN $people
CALL (learner) {
  MATCH (learner)-[:HAS_REGISTRATION]->(registration)-[:REGISTERS_FOR]->(run)-[:BELONGS_TO]->(course:Course),
        (registration)-[:HAS_TRANSCRIPT]->(transcript)
  WITH *, CASE WHEN registration.stated AND registration.provisional IS NULL AND NOT run.implied THEN run.id END
    AS presentation ORDER BY registration.id
  RETURN collect({id: registration.id, course: course.id}) AS registrations,
    collect(CASE WHEN registration.stated THEN registration {
      .attempts, .credits, .groups, course: course.id, presentation: presentation, result: transcript.result,
      time: registration.registered.epochSeconds, withdrawn: registration.withdrawn.epochSeconds,
      as_of: registration.as_of.epochSeconds
    } END) AS enrolments,
    collect([(transcript)-[scored:SCORED_ON]->(item) | scored {
      .score, .banked, assessment: item.id, course: course.id, presentation: presentation,
      time: scored.submitted.epochSeconds, as_of: scored.as_of.epochSeconds
    }]) AS transcripts
}
RETURN learner.id AS learner, registrations, enrolments,
  reduce(rows = [], transcript IN transcripts | rows + transcript) AS submissions,
  [learner {
    .disability, .deprivation,
    gender: head([(learner)-[:HAS_GENDER]->(value) | value.name]),
    region: head([(learner)-[:LIVES_IN]->(value) | value.name]),
    education: head([(learner)-[:HAS_EDUCATION]->(value) | value.name]),
    age_band: head([(learner)-[:IN_AGE_BAND]->(value) | value.name])
  }] AS learners
