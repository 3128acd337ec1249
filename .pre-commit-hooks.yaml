- id: agent-descriptor
  name: Check Agent Descriptors
  description: Checks each Descriptor against the specification, and for addresses and credentials.
  entry: agent-descriptor check
  # pre-commit cannot install from a Cargo workspace's root, so the binary must be on the PATH.
  language: system
  files: (?i)(^|/)(agent|.*descriptor)\.json$
  # Older A2A cards have this name.
  exclude: (^|/)\.well-known/agent\.json$
