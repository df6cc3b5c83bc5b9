"""The ontology and the tool-dependency graph."""
