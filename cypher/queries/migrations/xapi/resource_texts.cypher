// Every resource's title, text and concepts, which the vocabularies of the multiscale model are made of.
MATCH (resource:Resource {_learngraph: true})
RETURN resource.id AS id, nullIf(resource.name, resource.id) AS title, resource.text AS text,
       [(resource)-[:CONTAINS]->(point:KnowledgePoint) | point.name] AS concepts
