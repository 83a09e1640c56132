// Only ids are indexed: an indexed value ends at 8 KB, and a constraint error quotes it.

// name: present
SHOW INDEXES YIELD name;

// name: fence_id
CREATE CONSTRAINT fence_id IF NOT EXISTS FOR (n:Fence) REQUIRE n.id IS UNIQUE;

// name: user_key
CREATE CONSTRAINT user_key IF NOT EXISTS FOR (n:User) REQUIRE n.key IS UNIQUE;

// name: channel_key
CREATE CONSTRAINT channel_key IF NOT EXISTS FOR (n:Channel) REQUIRE n.key IS UNIQUE;

// name: conversation_key
CREATE CONSTRAINT conversation_key IF NOT EXISTS FOR (n:Conversation) REQUIRE n.key IS UNIQUE;

// name: turn_key
CREATE CONSTRAINT turn_key IF NOT EXISTS FOR (n:Turn) REQUIRE n.key IS UNIQUE;

// name: entity_id
CREATE CONSTRAINT entity_id IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;

// name: fact_id
CREATE CONSTRAINT fact_id IF NOT EXISTS FOR (n:Fact) REQUIRE n.id IS UNIQUE;

// name: summary_key
CREATE CONSTRAINT summary_key IF NOT EXISTS FOR (n:Summary) REQUIRE n.key IS UNIQUE;

// name: memory_user
CREATE INDEX memory_user IF NOT EXISTS FOR (n:Memory) ON (n.user_key);

// name: relation_fact
CREATE INDEX relation_fact IF NOT EXISTS FOR ()-[r:RELATES_TO]-() ON (r.fact);
