// The id of every learner, and of everyone whose role a course records.
RETURN COLLECT { MATCH (learner:Learner {_learngraph: true}) RETURN learner.id }
  + COLLECT { MATCH (course:Course {_learngraph: true}) UNWIND course.people AS person RETURN person } AS people
