// The knowledge points that some courses' material contains or that are under their ids, and the prerequisites that
// were proposed for each.
// :param {courses: ['PY101']}
UNWIND $courses AS id
CALL (id) {
  MATCH (:Course {id: id})<-[:BELONGS_TO]-(:Presentation)<-[:BELONGS_TO]-()-[:CONTAINS]->(point:KnowledgePoint) RETURN point
  UNION
  MATCH (point:KnowledgePoint) WHERE point.id STARTS WITH id + '/' AND point.inferred = false RETURN point
}
WITH DISTINCT point
RETURN point.id AS concept, point.name AS title, coalesce(point.inferred, false) AS inferred,
       [(earlier:KnowledgePoint)-[:PRECEDES {inferred: true}]->(point) | earlier.id] AS earlier
