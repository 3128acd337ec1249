- id: agent-descriptor
  name: Check Agent Descriptors
  description: Checks each Descriptor against the specification, and for addresses and credentials.
  entry: agent-descriptor check
  # pre-commit cannot install from a Cargo workspace's root, so the binary must be on the PATH.
  language: system
  # The command finds the files itself, from the project file or by their format.
  pass_filenames: false
  files: (?i)(\.json|(^|/)agent-descriptor\.toml)$
