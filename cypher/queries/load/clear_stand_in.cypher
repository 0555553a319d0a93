// Activity with no course goes to a stand-in course. Once later loads have placed its items, remove what is left idle.
// :param {course: 'default-course'}
MATCH (run:Presentation {id: $course, _learngraph: true})-[:BELONGS_TO]->(course:Course {id: $course})
CALL (run) {
  MATCH (learner:Learner)-[:HAS_REGISTRATION]->(registration)-[:REGISTERS_FOR]->(run),
        (registration)-[:HAS_TRANSCRIPT]->(transcript)
  WHERE registration.stated IS NULL
    AND NOT EXISTS { (learner)-[:INTERACTED_WITH|ANSWERED|SCORED_ON]->()-[:BELONGS_TO]->(run) }
    AND NOT EXISTS { (transcript)-[:SCORED_ON]->()-[:BELONGS_TO]->(run) }
  DETACH DELETE registration, transcript
}
CALL (run) {
  MATCH (registration:Registration)-[:REGISTERS_FOR]->(run)
  MATCH (registration)-[:HAS_TRANSCRIPT]->()-[scored:SCORED_ON]->(assessment)
  WHERE NOT EXISTS { (assessment)-[:BELONGS_TO]->(run) }
  DELETE scored
}
CALL (run) {
  MATCH (chapter:Chapter)-[:BELONGS_TO]->(run)
  WHERE NOT EXISTS { ()-[:BELONGS_TO]->(chapter) }
  DETACH DELETE chapter
}
WITH run, course
WHERE NOT EXISTS { ()-[:BELONGS_TO|REGISTERS_FOR]->(run) }
DETACH DELETE run, course
