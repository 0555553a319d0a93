// The courses that hold some items of one label. Replace the <placeholder>.
// :param {items: ['intro']}
MATCH (item:`<label>`) WHERE item.id IN $items
MATCH (item)-[:BELONGS_TO]->(:Presentation)-[:BELONGS_TO]->(course:Course {_learngraph: true})
RETURN collect(DISTINCT course.id) AS courses
