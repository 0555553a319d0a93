// Replace the settings of the multiscale model.
// :param {settings: '{}'}
MATCH (model:_Model {id: 'multiscale'})
SET model.settings = $settings
