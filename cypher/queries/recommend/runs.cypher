// Every presentation with its course and its end, in seconds since 1970. Those with no end come first, then the latest.
MATCH (run:Presentation {_learngraph: true})-[:BELONGS_TO]->(course:Course)
RETURN run.id AS id, course.id AS course, run.ends.epochSeconds AS ends
ORDER BY ends DESC, id
