-- `channels` is the reader's view, or null for every channel. Turns after `until` count for nothing.

-- name: latest_turns
-- The conversations of the user's latest turns, whatever their channel, and how far back those turns reach.
SELECT count(*) AS turns, min(at) AS earliest_at, coalesce(array_agg(DISTINCT conversation_id), '{}') AS conversations
FROM (
    SELECT conversation_id, at FROM turns WHERE user_id = %(user)s AND at >= %(since)s AND at <= %(until)s
    ORDER BY at DESC LIMIT %(limit)s
) latest;

-- name: newest
-- Those of these conversations that can have a summary, newest first. Null stands for all of the user's.
SELECT v.id, v.name, spoken.last_at
FROM unnest(coalesce(%(ids)s::uuid[], ARRAY(SELECT id FROM conversations WHERE user_id = %(user)s))) AS wanted(id),
LATERAL (SELECT * FROM conversations WHERE id = wanted.id OFFSET 0) v,
LATERAL (
    SELECT max(CASE WHEN s.last_at <= %(until)s THEN s.last_at ELSE (
        SELECT at FROM listed_turns
        WHERE conversation_id = v.id AND channel_id = s.channel_id AND voice = s.voice AND at <= %(until)s
        ORDER BY at DESC LIMIT 1
    ) END) AS last_at
    FROM voices_in(v.id, %(channels)s::uuid[]) s WHERE s.voice IN ('user', 'assistant', 'fact')
) spoken
WHERE v.user_id = %(user)s AND v.trashed_at IS NULL AND v.name <> ALL(%(unsummarized)s::text[])
  AND v.id IS DISTINCT FROM %(leaving_out)s::uuid
  AND NOT EXISTS (SELECT FROM documents WHERE conversation_id = v.id OFFSET 0)
  AND spoken.last_at >= %(since)s
ORDER BY spoken.last_at DESC, v.id LIMIT %(limit)s;

-- name: turns
-- The turns that a summary may quote, in order, each with the spans of its trashed and retracted facts.
SELECT t.conversation_id, t.name, t.role, t.speaker, t.blanked, left(t.content, %(chars)s::integer) AS content,
    ARRAY(
        SELECT ARRAY[c.span_start, c.span_end] FROM claims c
        WHERE c.turn_id = t.id AND (
            SELECT hidden OR trashed_at IS NOT NULL OR validity = 'retracted' FROM facts WHERE id = c.fact_id
        )
    ) AS withheld
FROM unnest(%(ids)s::uuid[]) AS v(id), LATERAL (
    SELECT id FROM turns_at_both_ends(
        v.id, %(channels)s::uuid[], 'user', %(until)s::timestamptz, %(each_end)s::integer, %(each_end)s::integer
    )
    UNION ALL
    SELECT id FROM turns_at_both_ends(
        v.id, %(channels)s::uuid[], 'assistant', %(until)s::timestamptz, 0, %(each_end)s::integer
    )
) chosen, LATERAL (SELECT * FROM turns WHERE id = chosen.id OFFSET 0) t
ORDER BY t.at, t.position, t.number;

-- name: facts
-- For each conversation, the weightiest facts that stand undoubted, in the words that they were given there.
-- The order goes by importance and not by weight, which fades: a summary must not change as time passes.
SELECT v.id AS conversation_id, t.name AS turn, t.speaker, t.utc_offset, c.body ->> 'text' AS text,
    c.body ->> 'precision' AS precision, coalesce((c.body ->> 'occurred_at')::timestamptz, t.at) AS occurred_at
FROM unnest(%(ids)s::uuid[]) AS v(id), LATERAL (
    SELECT * FROM (
        SELECT DISTINCT ON (f.id) c.id, f.pinned, f.importance, f.number
        FROM unnest('{user,fact}'::text[]) AS wanted(voice),
            turns_at_both_ends(
                v.id, %(channels)s::uuid[], wanted.voice, %(until)s::timestamptz,
                %(each_end)s::integer, %(each_end)s::integer
            ) chosen,
            LATERAL (SELECT id, fact_id FROM claims WHERE turn_id = chosen.id OFFSET 0) c,
            LATERAL (SELECT * FROM facts WHERE id = c.fact_id OFFSET 0) f
        WHERE c.id = ANY(f.claim_ids) AND f.validity = 'holds' AND f.maybe_superseded_by IS NULL
          AND NOT f.hidden AND f.trashed_at IS NULL AND f.archived_at IS NULL
          AND (f.ended_at IS NULL OR f.ended_at > %(now)s)
        ORDER BY f.id, array_position(f.claim_ids, c.id)
    ) standing
    ORDER BY pinned DESC, importance DESC, number DESC LIMIT %(limit)s
) weightiest,
LATERAL (SELECT * FROM claims WHERE id = weightiest.id OFFSET 0) c,
LATERAL (SELECT * FROM turns WHERE id = c.turn_id OFFSET 0) t
ORDER BY weightiest.pinned DESC, weightiest.importance DESC, weightiest.number DESC;

-- name: channels
SELECT DISTINCT v.id AS conversation_id, (SELECT name FROM channels WHERE id = s.channel_id) AS channel
FROM unnest(%(ids)s::uuid[]) AS v(id), voices_in(v.id, NULL) s;

-- name: rewordings
-- Those of these conversations. Null stands for all of the user's.
SELECT conversation_id, digest, text FROM conversation_rewordings WHERE conversation_id = ANY(%(ids)s::uuid[])
UNION ALL
SELECT conversation_id, digest, text FROM conversation_rewordings WHERE %(ids)s::uuid[] IS NULL AND user_id = %(user)s;

-- name: save_rewording
-- The conversation's rewordings that no channel's view would show any more make way.
WITH outdated AS (
    DELETE FROM conversation_rewordings WHERE conversation_id = %(id)s AND digest <> ALL(%(in_use)s::uuid[])
)
INSERT INTO conversation_rewordings (conversation_id, digest, user_id, text)
VALUES (%(id)s, %(digest)s, %(user)s, %(text)s) ON CONFLICT DO NOTHING;

-- name: delete_rewordings
-- Those of these conversations, and of the conversations of these turns.
DELETE FROM conversation_rewordings
WHERE conversation_id = ANY(%(ids)s::uuid[] || ARRAY(SELECT DISTINCT conversation_id FROM turns WHERE id = ANY(%(turns)s)));
