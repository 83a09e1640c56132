// name: ping
RETURN 1 AS ok;

// name: version
CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel'
RETURN versions[0] AS version;

// name: fences
MATCH (f:Fence) RETURN f.id AS id, coalesce(f.version, 0) AS version;

// name: fence
MATCH (f:Fence {id: $user}) RETURN f.id AS id, coalesce(f.version, 0) AS version;

// name: related
// The entities one or two relations away, each with the facts that lead to it. A hub is related to nearly
// everything, so a path through one says nothing, and costs a hundred times more.
UNWIND $entities AS id
MATCH (seed:Entity {id: id}) WHERE COUNT { (seed)--() } <= $hub_degree
MATCH (seed)-[r:RELATES_TO]-(near:Entity)
WHERE NOT near.is_user AND COUNT { (near)--() } <= $hub_degree AND ($channels IS NULL OR r.channel IN $channels)
CALL (seed, r, near) {
    RETURN [near.id, r.fact] AS path
    UNION ALL
    MATCH (near)-[s:RELATES_TO]-(far:Entity)
    WHERE $hops > 1 AND far <> seed AND NOT far.is_user AND COUNT { (far)--() } <= $hub_degree
      AND ($channels IS NULL OR s.channel IN $channels)
    RETURN [far.id, r.fact, s.fact] AS path
}
RETURN collect(path) AS paths;

// name: neighbours_of_entity
MATCH (:Entity {id: $id})-[r:RELATES_TO]-(other:Entity)
WHERE r.status IN ['current', 'disputed'] AND ($channels IS NULL OR r.channel IN $channels)
RETURN 'entity' AS kind, other.id AS id, r.relation AS relation, r.fact AS via
UNION
MATCH (seed:Entity {id: $id})<-[:MENTIONS]-(f:Fact)-[:MENTIONS]->(other:Entity)
WHERE f.status IN ['current', 'disputed'] AND ($channels IS NULL OR f.channel IN $channels) AND other <> seed
  AND NOT EXISTS { (seed)-[:RELATES_TO {fact: f.id}]-(other) }
RETURN 'entity' AS kind, other.id AS id, 'mentioned with' AS relation, f.id AS via;

// name: neighbours_of_fact
MATCH (:Fact {id: $id})-[:MENTIONS]->(other:Entity)
RETURN 'entity' AS kind, other.id AS id, 'mentions' AS relation, $id AS via
UNION
MATCH (f:Fact {id: $id})-[r:LINKED_TO|SUPERSEDES|DISPUTES]-(other:Fact)
WHERE $channels IS NULL OR other.channel IN $channels
RETURN 'fact' AS kind, other.id AS id,
    CASE WHEN r:SUPERSEDES AND endNode(r) = f THEN 'superseded by' ELSE replace(toLower(type(r)), '_', ' ') END AS relation,
    other.id AS via;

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

// name: beside
// One step from each of these: the entities that share a fact with it. A search takes such steps one at a time,
// since a pattern of open length runs out of memory at a hub.
UNWIND $entities AS id
MATCH (from:Entity {id: id})<-[:MENTIONS]-(f:Fact)-[:MENTIONS]->(other:Entity)
WHERE other <> from AND f.validity IN ['holds', 'disputed'] AND ($channels IS NULL OR f.channel IN $channels)
  AND ($among IS NULL OR (other.id IN $among AND f.subject_id = id))
WITH id, other, f ORDER BY f.status = 'trashed', f.object_id IS NULL, f.importance DESC, f.id
RETURN id AS start, other.id AS end, collect(f.id)[..3] AS facts;
