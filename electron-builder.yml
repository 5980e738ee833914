appId: io.github.aiopsarena.workstation
productName: Arena Workstation
directories:
  output: release
files:
  - out/**
  - resources/**
# keytar and DuckDB use Node-API, so they load in Electron as they are.
npmRebuild: false
asarUnpack:
  - node_modules/@duckdb/**
  - node_modules/keytar/**
linux:
  target: dir
  category: Development
