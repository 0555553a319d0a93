// The attributes and text of some resources, in the order given.
// :param {resources: ['picturing-lists'], characters: 200}
UNWIND range(0, size($resources) - 1) AS place
OPTIONAL MATCH (resource:Resource {id: $resources[place]})
RETURN $resources[place] AS id, coalesce(resource.name, '') AS title,
       left(coalesce(resource.text, ''), $characters) AS text,
       resource.position AS position, resource.duration AS duration,
       COLLECT { MATCH (resource)-[:HAS_TYPE]->(type:ActivityType) RETURN type.id } AS types,
       COLLECT {
         MATCH (resource)-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(course:Course) RETURN course.id
       } AS courses,
       COLLECT { MATCH (resource)-[:BELONGS_TO]->(chapter:Chapter) RETURN chapter.id } AS chapters,
       COLLECT {
         MATCH (resource)-[:BELONGS_TO]->(chapter:Chapter) RETURN chapter.position ORDER BY chapter.position
       }[0] AS chapter_position,
       COLLECT { MATCH (resource)-[:CONTAINS]->(point:KnowledgePoint) RETURN point.name } AS concepts
ORDER BY place
