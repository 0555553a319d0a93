// Ids are unique for a label. Replace each <placeholder>.
CREATE CONSTRAINT `learngraph_<label>_id` IF NOT EXISTS
FOR (node:`<label>`) REQUIRE node.id IS UNIQUE
