-- With `memory` off, a conversation's turns are not stored. It cannot change once `started`.
ALTER TABLE conversations ADD memory boolean NOT NULL DEFAULT true, ADD started boolean NOT NULL DEFAULT true;

-- Something was erased while Redis was away. What Redis holds of the user is not read, and the sweep drops it.
ALTER TABLE users ADD redis_stale boolean NOT NULL DEFAULT false;
CREATE INDEX ON users (id) WHERE redis_stale;

-- A turn as callers see it.
CREATE VIEW turn_details AS
SELECT
    t.id AS key, t.name AS id, u.name AS user, v.name AS conversation, c.name AS channel, t.role, t.speaker,
    t.content, t.at, t.utc_offset, t.seq, t.position, t.number, t.metadata, t.tools, t.outcome, t.door,
    t.writer, t.accepted_at, t.trashed_at, t.user_id, t.conversation_id, t.channel_id,
    coalesce((SELECT stage FROM turn_work WHERE turn_id = t.id), 'consolidated') AS stage
FROM turns t
JOIN users u ON u.id = t.user_id
JOIN conversations v ON v.id = t.conversation_id
JOIN channels c ON c.id = t.channel_id;
