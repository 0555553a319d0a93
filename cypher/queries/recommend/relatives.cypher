// For resources or chapters that came after training: the embedded ones with which they share a chapter, a resource
// or a knowledge point, once for each that is shared. Replace each <placeholder>.
// :param {ids: ['picturing-lists']}
MATCH (new:`<label>`)-[:BELONGS_TO|CONTAINS]-(:Chapter|Resource|KnowledgePoint)-[:BELONGS_TO|CONTAINS]-(relative:`<label>`)
WHERE new.id IN $ids AND relative.`<property>` IS NOT NULL
WITH new, relative ORDER BY relative.id
RETURN new.id AS id, collect(relative.id) AS relatives
