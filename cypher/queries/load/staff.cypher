// The courses in which some people are staff, with the reason if one is stored.
// :param {people: ['s122']}
MATCH (course:Course {_learngraph: true})
UNWIND range(0, size(coalesce(course.people, [])) - 1) AS index
WITH course, index WHERE course.are_staff[index] AND course.people[index] IN $people
RETURN course.id AS course, course.people[index] AS learner,
       course.role_origins[index] AS origin, course.role_reasons[index] AS reason
ORDER BY course
