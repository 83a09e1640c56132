"""Writing the knowledge graph in Neo4j from the outbox in Postgres."""
