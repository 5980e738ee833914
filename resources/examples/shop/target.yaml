version: 1
name: example-shop
logs:
  kind: files
  paths: [logs/*.log]
traces:
  kind: jaeger
  url: http://127.0.0.1:18480/jaeger
faults:
  kind: commands
  services: { web: {}, prices: {}, stock: {} }
  templates:
    lose-data:
      start: [rm, 'data/{service}.json']
      stop: [cp, backup.json, 'data/{service}.json']
probes:
  - { name: front page, kind: http, url: 'http://127.0.0.1:18480/', every: 500ms, failures: 2 }
