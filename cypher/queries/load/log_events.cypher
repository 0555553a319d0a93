// The events that may have come from a log, on some resources and on all the resources of some courses.
// :param {resources: ['11'], courses: ['7']}
CALL () {
  MATCH (resource:Resource) WHERE resource.id IN $resources
  RETURN resource
  UNION
  MATCH (resource:Resource)-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(course:Course) WHERE course.id IN $courses
  RETURN resource
}
WITH resource, head([(resource)-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(course:Course) | course.id]) AS course
MATCH (learner:Learner)-[used:INTERACTED_WITH]->(resource)
WHERE used.sources IS NOT NULL
RETURN learner.id AS learner, resource.id AS resource, course, used.times AS times, used.counts AS counts,
  used.sources AS sources
