// Remove the title and the description of courses that were made from a thread, a message or an attempt.
// :param {ids: ['https://lms.example/mod/forum/discuss.php?d=6']}
MATCH (course:Course {_learngraph: true}) WHERE course.id IN $ids
SET course.name = course.id
REMOVE course.description
