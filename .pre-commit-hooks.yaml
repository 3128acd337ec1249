- id: agent-descriptor
  name: Check Agent Descriptors
  description: Checks each Descriptor against the specification, and for addresses and credentials.
  entry: agent-descriptor check
  # pre-commit cannot install from a Cargo workspace's root, so the binary must be on the PATH.
  language: system
  # The command finds the files itself, from the project file or by their format.
  pass_filenames: false
  files: (?i)(\.json|(^|/)agent-descriptor\.toml)$

# The same check, by the version that `rev` names. pre-commit builds it once, which needs Rust.
- id: agent-descriptor-pinned
  name: Check Agent Descriptors
  description: Checks each Descriptor against the specification, and for addresses and credentials.
  entry: agent-descriptor check
  language: python
  pass_filenames: false
  files: (?i)(\.json|(^|/)agent-descriptor\.toml)$
