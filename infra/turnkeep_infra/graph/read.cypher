// name: ping
RETURN 1 AS ok;

// name: fences
MATCH (f:Fence) RETURN f.id AS id, coalesce(f.version, 0) AS version;

// name: fence
MATCH (f:Fence {id: $user}) RETURN f.id AS id, coalesce(f.version, 0) AS version;

// name: facts_around
// The facts of each entity, and of its neighbours. A hub is related to nearly everything, so a path
// through one says nothing, and costs a hundred times more.
UNWIND $entities AS id
MATCH (seed:Entity {id: id}) WHERE COUNT { (seed)--() } <= $hub_degree
CALL (seed) {
    RETURN seed AS entity, null AS via
    UNION
    MATCH (seed)-[r:RELATES_TO]-(entity:Entity)
    WHERE $second_hop AND NOT entity.is_user AND COUNT { (entity)--() } <= $hub_degree
      AND r.status <> 'trashed' AND ($channels IS NULL OR r.channel IN $channels)
    RETURN entity, r.fact AS via
}
MATCH (entity)<-[:MENTIONS]-(f:Fact)
WHERE $channels IS NULL OR f.channel IN $channels
RETURN seed.id AS seed, via, collect(f.id) AS facts;

// name: fingerprints
// Each of a user's nodes, with the fields and edges that are compared with Postgres.
MATCH (n:Memory {user_key: $user})
RETURN
    CASE WHEN n:Fact THEN 'fact' WHEN n:Entity THEN 'entity' WHEN n:Turn THEN 'turn' ELSE 'other' END AS kind,
    coalesce(n.key, n.id) AS id,
    NOT EXISTS { (n)--() } AS orphan,
    CASE
        WHEN n:Fact THEN [
            n.text, n.status, n.channel, head([(n)-[:ABOUT]->(e) | e.id]), COUNT { (n)-[:SOURCED_FROM]->() }
        ]
        WHEN n:Entity THEN [n.name, n.type]
        WHEN n:Turn THEN [n.id, head([(n)-[:IN_CONVERSATION]->(c) | c.key])]
        ELSE []
    END AS state;
