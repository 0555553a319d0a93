// Whether any answer in some courses came from a Moodle quiz report.
// :param {courses: ['PY101']}
RETURN EXISTS {
  MATCH ()-[answered:ANSWERED]->(:Exercise)-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(course:Course)
  WHERE course.id IN $courses AND any(id IN answered.sources WHERE id STARTS WITH 'quiz-report/')
} AS found
