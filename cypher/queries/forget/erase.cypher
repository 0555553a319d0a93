// Delete some people with their registrations, their excluded activity and their roles, and every pulse, as those
// were computed from their activity. `escaped` has the escaped form of each id that a registration of theirs may have.
// :param {learners: ['s122'], escaped: ['PY101:s122']}
CALL () {
  MATCH (learner:Learner {_learngraph: true})-[:HAS_REGISTRATION]->(registration:Registration {_learngraph: true})
  WHERE learner.id IN $learners
  OPTIONAL MATCH (registration)-[:HAS_TRANSCRIPT]->(transcript:Transcript {_learngraph: true})
  DETACH DELETE transcript, registration
}
CALL () { MATCH (learner:Learner {_learngraph: true}) WHERE learner.id IN $learners DETACH DELETE learner }
CALL () {
  // By id too, as an interrupted load may not have linked them yet.
  UNWIND COLLECT { MATCH (run:Presentation) UNWIND $learners AS learner RETURN run.id + '/' + learner } + $escaped AS id
  WITH id WHERE NOT EXISTS { (:Learner)-[:HAS_REGISTRATION]->(:Registration {id: id}) }
  MATCH (part:Registration|Transcript {id: id, _learngraph: true})
  DETACH DELETE part
}
CALL () { MATCH (activity:_Excluded) WHERE activity.learner IN $learners DETACH DELETE activity }
CALL () {
  MATCH (course:Course {_learngraph: true}) WHERE any(person IN course.people WHERE person IN $learners)
  WITH course, [index IN range(0, size(course.people) - 1) WHERE NOT course.people[index] IN $learners] AS kept
  UNWIND ['people', 'are_staff', 'role_origins', 'role_times', 'role_reasons'] AS key
  WITH course, kept, key, course[key] AS values WHERE values IS NOT NULL
  SET course[key] = nullIf([index IN kept | values[index]], [])
}
CALL () { MATCH (pulse:_Pulse) DELETE pulse }
