// What restrictions can test, for some learners of a presentation, as of a time: their groups, which of some resources
// they have opened, their completions, and their score on each of some assessments that exists.
// :param {presentation: 'PY101/2026-spring', learners: ['s122'], resources: [], assessments: [], before: null}
UNWIND $learners AS id
MATCH (learner:Learner {id: id})-[:HAS_REGISTRATION]->(registration:Registration)-[:REGISTERS_FOR]->(:Presentation {id: $presentation})
RETURN id AS learner, registration.groups AS groups,
  COLLECT {
    MATCH (learner)-[opened:INTERACTED_WITH]->(resource:Resource)
    WHERE resource.id IN $resources AND coalesce(opened.times[0] < $before, true)
    RETURN resource.id
  } AS opened,
  COLLECT {
    MATCH (learner)-[completion:SCORED_ON]->(resource:Resource)
    WHERE coalesce(completion.time.epochSeconds < $before, true)
    RETURN [resource.id, completion.state, completion.finished]
  } AS completions,
  COLLECT {
    MATCH (assessment:Assessment) WHERE assessment.id IN $assessments
    OPTIONAL MATCH (registration)-[:HAS_TRANSCRIPT]->()-[scored:SCORED_ON]->(assessment)
    WHERE coalesce(scored.submitted.epochSeconds < $before, true)
    RETURN [assessment.id, scored.score]
  } AS scores
