// Delete a course's excluded rows, the background of people who have a role in no other course, and the metadata
// entries whose key ends with a slash and the course's id, unless that ending is part of another course's id.
// :param {course: 'PY101'}
MATCH (course:Course {id: $course})
WITH course, COLLECT { MATCH (other:Course {_learngraph: true}) WHERE other <> course RETURN other } AS others
CALL (course, others) {
  MATCH (node:_Excluded)
  WHERE node.course = course.id
    OR (node.course IS NULL AND node.learner IN course.people
        AND none(other IN others WHERE node.learner IN coalesce(other.people, [])))
  DELETE node
}
CALL (course, others) {
  MATCH (entry:_Metadata) WHERE entry.id ENDS WITH '/' + course.id
    AND none(other IN others WHERE size(other.id) > size(course.id) AND entry.id ENDS WITH '/' + other.id)
  DELETE entry
}
