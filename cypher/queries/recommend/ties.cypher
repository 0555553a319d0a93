// How the course graph leads from one resource to another, for each of some pairs: by name, a knowledge point or a
// chapter that they share, a point of the first that comes before one of the second, and the same for their chapters.
// A chapter with no title goes by its id as the files give it, with no presentation in front.
// :param {pairs: [['picturing-lists', 'picturing-lists']], presentation: 'PY101/2026-spring'}
MATCH (run:Presentation {id: $presentation})
UNWIND $pairs AS pair
MATCH (opened:Resource {id: pair[0]}), (next:Resource {id: pair[1]})
RETURN pair, {
  point: COLLECT {
    MATCH (opened)-[:CONTAINS]->(point:KnowledgePoint)<-[:CONTAINS]-(next)
    RETURN [point.name] ORDER BY point.id LIMIT 1
  }[0],
  chapter: COLLECT {
    MATCH (opened)-[:BELONGS_TO]->(chapter:Chapter)<-[:BELONGS_TO]-(next) WHERE EXISTS { (chapter)-[:BELONGS_TO]->(run) }
    RETURN [each IN [chapter] | coalesce(nullIf(each.name, each.id), substring(each.id, size(run.id) + 1))]
    ORDER BY chapter.id LIMIT 1
  }[0],
  prerequisite: COLLECT {
    MATCH (opened)-[:CONTAINS]->(before:KnowledgePoint)-[:PRECEDES]->(after:KnowledgePoint)<-[:CONTAINS]-(next)
    RETURN [before.name, after.name] ORDER BY before.id, after.id LIMIT 1
  }[0],
  next_chapter: COLLECT {
    MATCH (opened)-[:BELONGS_TO]->(before:Chapter)-[:PRECEDES]->(after:Chapter)<-[:BELONGS_TO]-(next)
    WHERE EXISTS { (before)-[:BELONGS_TO]->(run) }
    RETURN [each IN [before, after] | coalesce(nullIf(each.name, each.id), substring(each.id, size(run.id) + 1))]
    ORDER BY before.id, after.id LIMIT 1
  }[0]
} AS ties
