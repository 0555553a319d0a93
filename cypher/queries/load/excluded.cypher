// The excluded rows, in some courses or in none, of some people and of everyone who has any in $whole_courses.
// :param {courses: ['PY101'], people: {s122: true}, whole_courses: []}
MATCH (node:_Excluded) WHERE node.course IS NULL OR node.course IN $courses
WITH node.learner AS learner, collect(node) AS nodes
WHERE $people[learner] OR any(node IN nodes WHERE node.course IN $whole_courses)
UNWIND nodes AS node
RETURN properties(node) AS node
