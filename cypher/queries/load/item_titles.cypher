// The type and title of each Resource or Assessment of some courses. Replace the <placeholder>.
// :param {courses: ['PY101']}
MATCH (item:`<label>` {_learngraph: true})-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(course:Course)
WHERE course.id IN $courses
RETURN DISTINCT item.id AS id, course.id AS course, head([(item)-[:HAS_TYPE]->(type) | type.id]) AS type,
       nullIf(item.name, item.id) AS title, item.deleted AS deleted
