// What tells this graph from any other for as long as it lasts: the id of its first load.
MATCH (load:_Load)
RETURN load.id AS id ORDER BY load.started LIMIT 1
