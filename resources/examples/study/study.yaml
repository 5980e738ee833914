version: 1
type: rca
datasets: [faults.zip]
algorithms:
  - builtin: trace-ranker
  - package: ./slowdown
