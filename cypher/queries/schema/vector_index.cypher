// An index of one model's vectors on one label, of any width. Replace each <placeholder>.
// Quantization is off, because it changes which neighbours are found.
CREATE VECTOR INDEX `<name>` IF NOT EXISTS
FOR (node:`<label>`) ON node.`<property>`
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false}}
