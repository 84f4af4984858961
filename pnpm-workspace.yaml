packages:
  - packages/*
  - plugins/*
  - apps/*

# Every dependency works without its install script.
onlyBuiltDependencies: []
ignoredBuiltDependencies:
  - esbuild
  - "@fission-ai/openspec"
