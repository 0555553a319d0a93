// For some resources, exercises or chapters: the presentation, dates and restriction of each, or of a chapter's resources.
// Replace <label>, and resource.`<rules/closes>` with what that file returns.
// :param {ids: ['picturing-lists']}
MATCH (item:`<label>`) WHERE item.id IN $ids
MATCH (item)-[:BELONGS_TO]->(run:Presentation)
MATCH (item)<-[:BELONGS_TO*0..1]-(resource:Resource|Exercise)
RETURN item.id AS id, run.id AS presentation, resource.opens.epochSeconds AS opens,
       resource.`<rules/closes>` AS closes, resource.restriction AS restriction
