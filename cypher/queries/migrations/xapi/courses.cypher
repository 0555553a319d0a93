// The id of every course.
MATCH (course:Course {_learngraph: true})
RETURN course.id AS id
