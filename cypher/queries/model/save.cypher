// Store a model under a new version: its settings as JSON, its arrays as the bytes of a NumPy .npz file, the property
// that holds its vectors, and the mark of the facts that it was trained on. A model dates from its snapshot.
// :param {name: 'example', settings: '{}', arrays: null, vectors: null, facts: '', pulled: 0}
MERGE (model:_Model {id: $name})
SET model.version = randomUUID(), model.settings = $settings, model.arrays = $arrays, model.vectors = $vectors,
    model.facts = $facts,
    model.trained = datetime({epochMillis: $pulled})
