// The presentations of some courses that no row named, and their chapters.
// :param {courses: ['PY101']}
MATCH (run:Presentation {implied: true})-[:BELONGS_TO]->(course:Course) WHERE course.id IN $courses
RETURN run.id AS id, [(run)<-[:BELONGS_TO]-(chapter:Chapter) | chapter.id] AS chapters
