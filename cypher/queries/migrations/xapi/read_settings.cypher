// The settings of the multiscale model, with its vocabularies.
MATCH (model:_Model {id: 'multiscale'})
RETURN model.settings AS settings
