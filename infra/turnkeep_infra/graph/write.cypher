// Each statement makes its nodes, and the edges that they own, equal to the rows given.

// name: fence
// Lock first, then compare: a writer that read an older state gets no row back.
MERGE (f:Fence {id: $user}) SET f.lock = true
WITH f WHERE coalesce(f.version, 0) <= $version
SET f.version = $version
RETURN f.version;

// name: wipe
// In chunks: 100,000 nodes at once outgrow a transaction's memory.
MATCH (n:Memory {user_key: $user})
WITH n ORDER BY n:User, n:Channel, n:Entity LIMIT 2000
DETACH DELETE n
RETURN count(*) AS deleted;

// name: remove
CALL () {
    UNWIND $facts AS id MATCH ()-[r:RELATES_TO {fact: id}]->() DELETE r
}
CALL () {
    UNWIND $entities AS id MATCH (s:Summary)-[:SUMMARIZES]->(:Entity {id: id}) DETACH DELETE s
}
CALL () {
    UNWIND $facts AS id MATCH (n:Fact {id: id}) RETURN n
    UNION UNWIND $entities AS id MATCH (n:Entity {id: id}) RETURN n
    UNION UNWIND $turns AS key MATCH (n:Turn {key: key}) RETURN n
    UNION UNWIND $conversations AS key MATCH (n:Conversation {key: key}) RETURN n
    UNION UNWIND $channels AS key MATCH (n:Channel {key: key}) RETURN n
}
DETACH DELETE n;

// name: remove_lone_user
MATCH (u:User {key: $user}) WHERE NOT (u)--() DELETE u;

// name: containers
MERGE (u:User {key: $user}) SET u = $owner, u:Memory
FOREACH (row IN $channels |
    MERGE (n:Channel {key: row.key}) SET n = row, n:Memory MERGE (n)-[:OF_USER]->(u))
FOREACH (row IN $conversations |
    MERGE (n:Conversation {key: row.key}) SET n = row, n:Memory MERGE (n)-[:OF_USER]->(u));

// name: entities
MATCH (u:User {key: $user})
UNWIND $rows AS row
MERGE (e:Entity {id: row.node.id})
ON CREATE SET e:Memory
SET e = row.node
REMOVE e:Person:Organization:LocalBusiness:Project:Concept:Place:Product:Event:Thing
SET e:$(row.label)
MERGE (e)-[:OF_USER]->(u)
WITH e, row
CALL (e, row) {
    MATCH (s:Summary)-[:SUMMARIZES]->(e) WHERE NOT s.key IN [kept IN row.summaries | kept.key] DETACH DELETE s
}
FOREACH (summary IN row.summaries |
    MERGE (s:Summary {key: summary.key}) SET s = summary, s:Memory MERGE (s)-[:SUMMARIZES]->(e));

// name: turns
UNWIND $rows AS row
MATCH (conversation:Conversation {key: row.conversation}), (channel:Channel {key: row.channel})
MERGE (t:Turn {key: row.node.key}) SET t = row.node, t:Memory
WITH t, row, conversation, channel
CALL (t) { MATCH (t)-[r]->() DELETE r }
CREATE (t)-[:IN_CONVERSATION]->(conversation), (t)-[:IN_CHANNEL]->(channel)
WITH t, row
UNWIND row.entities AS id
MATCH (e:Entity {id: id})
CREATE (t)-[:MENTIONS]->(e);

// name: facts
UNWIND $rows AS row
MATCH (subject:Entity {id: row.node.subject_id})
MERGE (f:Fact {id: row.node.id}) SET f = row.node, f:Memory
REMOVE f:TimelineEvent
FOREACH (_ IN CASE WHEN row.node.precision IS NULL THEN [] ELSE [1] END | SET f:TimelineEvent)
WITH f, row, subject
CALL (f) { MATCH (f)-[r:ABOUT|MENTIONS|SOURCED_FROM|SUPERSEDES|DISPUTES|LINKED_TO]-() DELETE r }
CALL (row) { MATCH ()-[r:RELATES_TO {fact: row.node.id}]->() DELETE r }
CREATE (f)-[:ABOUT]->(subject)
WITH f, row, subject
CALL (f, row) {
    UNWIND row.entities AS id MATCH (e:Entity {id: id}) CREATE (f)-[:MENTIONS]->(e)
}
CALL (f, row) {
    UNWIND row.sources AS source MATCH (t:Turn {key: source.turn})
    CREATE (f)-[:SOURCED_FROM {start: source.start, end: source.end}]->(t)
}
CALL (row, subject) {
    MATCH (object:Entity {id: row.node.object_id})
    CREATE (subject)-[:RELATES_TO {
        fact: row.node.id, relation: row.node.relation, channel: row.node.channel, status: row.node.status
    }]->(object)
};

// name: fact_edges
// Written from either end, so an edge appears as soon as both of its facts are there.
UNWIND $rows AS row
MATCH (a:Fact {id: row.start_id}), (b:Fact {id: row.end_id})
FOREACH (_ IN CASE row.type WHEN 'SUPERSEDES' THEN [1] ELSE [] END | CREATE (a)-[:SUPERSEDES]->(b))
FOREACH (_ IN CASE row.type WHEN 'DISPUTES' THEN [1] ELSE [] END | CREATE (a)-[:DISPUTES]->(b))
FOREACH (_ IN CASE row.type WHEN 'LINKED_TO' THEN [1] ELSE [] END | CREATE (a)-[:LINKED_TO]->(b));
