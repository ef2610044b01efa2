# A catalog of format 1. Every later release must load it.
version: 1
metrics:
  - name: rows seen
    family: gpu
    source: accumulable
    unit: bytes
    valueForm: decimal
    storageScale: 100
    aggregation: max
    description: Declared for the tests.
    includeInDiagnostics: true
  - {name: gpuQueueTime, unit: ms, aggregation: max, formerNames: [gpuNewWaitTime]}
  - {name: resultSize, source: taskModel, unit: bytes, aggregation: max}
