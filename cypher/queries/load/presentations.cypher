// Every presentation, with its course and dates, as rows of the plain table. One that no row named is left unnamed.
MATCH (run:Presentation {_learngraph: true})-[:BELONGS_TO]->(course:Course)
RETURN course.id AS course, CASE WHEN run.implied THEN null ELSE run.id END AS presentation,
       run.starts.epochSeconds AS starts, run.ends.epochSeconds AS ends, run.as_of.epochSeconds AS as_of, run.id AS id
