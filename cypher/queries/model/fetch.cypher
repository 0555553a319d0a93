// A model's settings and arrays.
// :param {name: 'plrec'}
MATCH (model:_Model {id: $name})
RETURN model.settings AS settings, model.arrays AS arrays
