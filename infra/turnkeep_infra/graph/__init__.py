"""Neo4j, the knowledge graph: the driver and named Cypher."""
