"""Many skills in a git repository: history, sources and retrieval."""
