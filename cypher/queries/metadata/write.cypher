// Record values for later loads.
// :param {values: {name: 'value'}}
UNWIND keys($values) AS name
MERGE (entry:_Metadata {id: name})
SET entry.value = $values[name]
