// name: ping
RETURN 1 AS ok;

// name: fences
MATCH (f:Fence) RETURN f.id AS id, coalesce(f.version, 0) AS version;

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
