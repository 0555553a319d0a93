// The properties that hold the models' vectors.
MATCH (model:_Model)
RETURN collect(model.vectors) AS names
