-- name: delete_user_memory
-- Tables not named here or below follow by cascade.
WITH
    turns AS (DELETE FROM turns WHERE user_id = %(user)s RETURNING 1),
    facts AS (DELETE FROM facts WHERE user_id = %(user)s RETURNING merged_into),
    entities AS (DELETE FROM entities WHERE user_id = %(user)s RETURNING merged_into),
    dead_letters AS (DELETE FROM dead_letters WHERE user_id = %(user)s RETURNING 1),
    insights AS (DELETE FROM insights WHERE user_id = %(user)s RETURNING 1),
    notes AS (DELETE FROM notes WHERE user_id = %(user)s),
    tombstones AS (DELETE FROM tombstones WHERE user_id = %(user)s),
    entity_types AS (DELETE FROM entity_types WHERE user_id = %(user)s),
    attributes AS (DELETE FROM attributes WHERE user_id = %(user)s)
SELECT
    (SELECT count(*) FROM turns) AS turns,
    (SELECT count(*) FROM facts WHERE merged_into IS NULL) AS facts,
    (SELECT count(*) FROM entities WHERE merged_into IS NULL) AS entities,
    (SELECT count(*) FROM insights) AS insights,
    (SELECT count(*) FROM dead_letters) AS dead_letters;

-- name: delete_user_containers
-- After `delete_user_memory`, which removes the rows that point at these.
WITH
    assignments AS (DELETE FROM assignments WHERE user_id = %(user)s),
    conversations AS (DELETE FROM conversations WHERE user_id = %(user)s RETURNING 1),
    channels AS (DELETE FROM channels WHERE user_id = %(user)s RETURNING 1),
    marked AS (UPDATE users SET name = NULL, erased_at = clock_timestamp() WHERE id = %(user)s)
SELECT (SELECT count(*) FROM conversations) AS conversations, (SELECT count(*) FROM channels) AS channels;

-- name: claims_to_erase
SELECT c.id, c.turn_id, c.fact_id, c.span_start, c.span_end, c.body ->> 'text' AS text,
    coalesce(c.body ->> 'object', '') AS object
FROM claims c
WHERE c.id = ANY(ARRAY(
    SELECT id FROM claims WHERE turn_id = ANY(%(turns)s) UNION SELECT id FROM claims WHERE fact_id = ANY(%(facts)s)
));

-- name: borrowers
SELECT c.id, c.turn_id, c.fact_id, c.borrows, c.body::text AS body FROM claims c WHERE c.borrows && %(turns)s::uuid[];

-- name: waiting_borrowers
SELECT turn_id FROM turn_work
WHERE user_id = %(user)s AND stage = 'extracted' AND extraction -> 'borrowed' ?| %(turns)s::uuid[]::text[];

-- name: turn_contents
SELECT t.id, t.content, t.fact_details IS NOT NULL AS direct,
    EXISTS (SELECT FROM turn_work WHERE turn_id = t.id) AND NOT EXISTS (SELECT FROM embeddings WHERE turn_id = t.id)
        AND NOT t.blanked AS waiting
FROM turns t WHERE t.id = ANY(%(ids)s);

-- name: blank_turns
-- A turn that has yet to be consolidated for the first time is simply read as it now is.
WITH blanked AS (
    UPDATE turns t SET content = r.content, blanked = NOT r.waiting, llm_failures = 0
    FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, content text, waiting boolean) WHERE t.id = r.id
    RETURNING t.id
), vectors AS (
    DELETE FROM embeddings WHERE item_id IN (SELECT id FROM blanked)
)
DELETE FROM turn_work WHERE turn_id IN (SELECT id FROM blanked);

-- name: entities_stamped_by
SELECT id FROM entities WHERE turn_id = ANY(%(turns)s);

-- name: delete_turns
WITH gone AS (
    DELETE FROM turns WHERE id = ANY(%(ids)s)
    RETURNING id, fingerprint, conversation_id, channel_id, substring(content FROM '^.{0,200}\M') AS beginning
), marked AS (
    INSERT INTO tombstones SELECT %(user)s, id, fingerprint FROM gone ON CONFLICT DO NOTHING
)
SELECT id, conversation_id, channel_id, coalesce(beginning, '') AS beginning FROM gone;

-- name: delete_empty_conversations
-- One with memory off stays unless it is named, so that its next turn does not find memory on.
DELETE FROM conversations v
WHERE user_id = %(user)s AND (%(ids)s::uuid[] IS NULL OR id = ANY(%(ids)s))
  AND (id = ANY(%(named)s) OR (memory AND NOT EXISTS (SELECT FROM documents WHERE conversation_id = v.id)))
  AND NOT EXISTS (SELECT FROM turns WHERE conversation_id = v.id)
RETURNING id;

-- name: delete_empty_channels
-- One that has opted out of promotion stays, so that its next turn does not find it opted in.
DELETE FROM channels c
WHERE id = ANY(%(ids)s) AND id <> %(global)s AND NOT EXISTS (SELECT FROM turns WHERE channel_id = c.id)
  AND (id = ANY(%(named)s) OR (
      promotes AND NOT EXISTS (SELECT FROM insights WHERE channel_id = c.id AND origin = 'caller')
        AND NOT EXISTS (SELECT FROM documents WHERE channel_id = c.id)
  ))
RETURNING id;

-- name: delete_channel_notes
WITH summaries AS (DELETE FROM summaries WHERE channel_id = ANY(%(ids)s) AND pinned_until IS NOT NULL RETURNING entity_id),
    revisions AS (DELETE FROM summary_revisions WHERE channel_id = ANY(%(ids)s)),
    insights AS (DELETE FROM insights WHERE channel_id = ANY(%(ids)s))
SELECT entity_id FROM summaries;

-- name: delete_summaries
-- Hand-written wording cannot be taken apart, so it goes whole where its entity lost something. A public pin
-- stays unless it is implicated: dropping it would publish other words in its place.
WITH revisions AS (
    DELETE FROM summary_revisions
    WHERE user_id = %(user)s AND (
        cites && %(facts)s::uuid[] OR entity_id = ANY(%(renamed)s) OR (author = 'caller' AND entity_id = ANY(%(entities)s))
    )
    RETURNING 1
), summaries AS (
    DELETE FROM summaries
    WHERE user_id = %(user)s AND (
        cites && %(facts)s::uuid[] OR entity_id = ANY(%(renamed)s)
        OR (author = 'caller' AND audience = 'private' AND entity_id = ANY(%(entities)s))
    )
    RETURNING entity_id
)
SELECT (SELECT count(*) FROM revisions) AS revisions, ARRAY(SELECT entity_id FROM summaries) AS entities;

-- name: delete_citing_insights
DELETE FROM insights WHERE user_id = %(user)s AND cites && %(facts)s::uuid[];

-- name: note_texts
-- Text that callers wrote outside any turn.
SELECT 'insight' AS kind, id::text AS key, text, '' AS name FROM insights WHERE user_id = %(user)s
UNION
SELECT 'note', kind || ' ' || name, text, '' FROM notes WHERE user_id = %(user)s AND text IS NOT NULL
UNION
SELECT 'document', conversation_id::text, concat_ws(' ', name, speaker), '' FROM documents WHERE user_id = %(user)s
UNION
SELECT 'summary', entity_id::text, text, (SELECT name FROM entities WHERE id = entity_id) FROM (
    SELECT entity_id, text, user_id, author FROM summaries
    UNION ALL SELECT entity_id, text, user_id, author FROM summary_revisions
) written WHERE user_id = %(user)s AND author = 'caller';

-- name: delete_insights
DELETE FROM insights WHERE id = ANY(%(ids)s) AND user_id = %(user)s;

-- name: delete_notes
UPDATE notes SET text = NULL WHERE user_id = %(user)s AND kind || ' ' || name = ANY(%(keys)s);

-- name: unname_documents
UPDATE documents SET name = %(blank)s, speaker = NULL WHERE conversation_id = ANY(%(ids)s);

-- name: dead_letters
SELECT id, turn_id, raw FROM dead_letters WHERE user_id = %(user)s;

-- name: delete_dead_letters
DELETE FROM dead_letters WHERE id = ANY(%(ids)s);

-- name: bury
-- For bytes or words that are not a turn, their digest stands in for the turn's id.
INSERT INTO tombstones SELECT %(user)s, digest, digest FROM unnest(%(digests)s::uuid[]) digest ON CONFLICT DO NOTHING;

-- name: bury_documents
INSERT INTO tombstones SELECT user_id, conversation_id, conversation_id FROM documents WHERE conversation_id = ANY(%(ids)s)
ON CONFLICT DO NOTHING;

-- name: buried_digests
SELECT turn_id FROM tombstones WHERE user_id = %(user)s AND turn_id = ANY(%(digests)s);

-- name: relabel_turns
UPDATE turns t SET metadata = r.metadata, tools = r.tools
FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, metadata jsonb, tools jsonb) WHERE t.id = r.id;

-- name: entity_names
SELECT e.id, e.name, e.aliases, e.is_user, e.base_type, e.roles, e.chosen_type IS NOT NULL OR EXISTS (
    SELECT FROM assignments a
    WHERE a.entity_id = e.id AND (
        a.reference @> '{"typed": true}'
        OR EXISTS (SELECT FROM entity_verdicts WHERE kept_id = a.id AND NOT same)
        OR EXISTS (SELECT FROM entity_verdicts WHERE other_id = a.id AND NOT same)
    )
) AS is_identified
FROM entities e WHERE e.user_id = %(user)s AND e.merged_into IS NULL ORDER BY e.number;

-- name: entities_mentioned
SELECT DISTINCT a.entity_id FROM claims c JOIN mentions m ON m.claim_id = c.id JOIN assignments a ON a.id = m.assignment_id
WHERE c.fact_id = ANY(%(facts)s);

-- name: changed_entities
SELECT id FROM entities WHERE user_id = %(user)s AND version = %(version)s;

-- name: forget_chosen_names
UPDATE entities SET chosen_name = NULL WHERE id = ANY(%(ids)s) OR merged_into = ANY(%(ids)s);

-- name: turn_texts
SELECT id, number, name, content, speaker, metadata, tools, fact_details
FROM turns WHERE user_id = %(user)s AND number > %(after)s ORDER BY number LIMIT %(limit)s;

-- name: claim_texts
SELECT c.fact_id, c.body ->> 'text' AS text, (SELECT labels FROM facts WHERE id = c.fact_id) AS labels,
    c.turn_id, c.span_start, c.span_end, coalesce(c.borrows, '{}') AS borrows
FROM claims c WHERE c.user_id = %(user)s;

-- name: matching_filter
-- The fixed filters of a bulk cleanup. What is pinned never matches.
SELECT kind, id, name, text FROM (
    SELECT 'fact' AS kind, d.id, d.id::text AS name, d.text, d.learned_at AS since,
        CASE %(filter)s::text
            WHEN 'superseded_facts' THEN d.status = 'superseded'
            WHEN 'archived_facts' THEN d.status = 'archived'
            WHEN 'uncertain_facts' THEN d.confidence <= 0.5 AND d.status <> 'trashed'
        END AND NOT d.pinned AS matches
    FROM fact_details d WHERE d.user_id = %(user)s AND %(filter)s LIKE '%%_facts' AND %(filter)s NOT LIKE 'turns%%'
    UNION ALL
    SELECT 'turn', t.id, t.name, left(t.content, 200), t.accepted_at,
        t.trashed_at IS NULL AND t.tools = '[]' AND t.outcome IS NULL
        AND NOT EXISTS (SELECT FROM documents WHERE conversation_id = t.conversation_id)
        AND NOT EXISTS (SELECT FROM claims WHERE turn_id = t.id)
        AND NOT EXISTS (SELECT FROM claims WHERE borrows && ARRAY[t.id])
        AND NOT EXISTS (SELECT FROM turn_work WHERE turn_id = t.id)
    FROM turns t WHERE t.user_id = %(user)s AND %(filter)s = 'turns_without_facts'
    UNION ALL
    SELECT 'conversation', v.id, v.name, v.name, v.created_at, v.archived_at IS NOT NULL AND v.trashed_at IS NULL
        AND NOT EXISTS (
            SELECT FROM turns t JOIN claims c ON c.turn_id = t.id JOIN facts f ON f.id = c.fact_id
            WHERE t.conversation_id = v.id AND f.pinned
        )
    FROM conversations v WHERE v.user_id = %(user)s AND %(filter)s = 'archived_conversations'
) candidates
WHERE matches AND since <= %(before)s ORDER BY since, id LIMIT %(limit)s;
