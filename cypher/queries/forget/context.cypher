// The commands of the loads, which give the prefixes of ids, and the ids of the courses and presentations.
RETURN COLLECT { MATCH (load:_Load) WHERE load.command IS NOT NULL RETURN DISTINCT load.command } AS commands,
       COLLECT { MATCH (course:Course {_learngraph: true}) RETURN course.id } AS courses,
       COLLECT { MATCH (run:Presentation {_learngraph: true}) RETURN run.id } AS presentations
