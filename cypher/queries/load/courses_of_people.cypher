// The courses in which each of some people has a role or a registration.
// :param {people: ['s122']}
MATCH (course:Course {_learngraph: true})
UNWIND [person IN course.people WHERE person IN $people] AS learner
RETURN course.id AS course, learner
UNION
MATCH (person:Learner {_learngraph: true}) WHERE person.id IN $people
MATCH (person)-[:HAS_REGISTRATION]->()-[:REGISTERS_FOR]->()-[:BELONGS_TO]->(course:Course)
RETURN course.id AS course, person.id AS learner
