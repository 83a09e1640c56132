-- Queries that take `ids` get them from one user's index, and go by the primary key alone.

-- name: changed_since
SELECT
    ARRAY(SELECT id FROM turns WHERE user_id = %(user)s AND version > %(since)s) AS turns,
    ARRAY(SELECT id FROM facts WHERE user_id = %(user)s AND version > %(since)s) AS facts;

-- name: indexed_turns
SELECT t.id, t.content AS text, t.speaker, t.channel_id, t.conversation_id, t.at, t.position, t.number,
    t.role = 'assistant' AS by_assistant,
    t.accepted_at AS learned_at, t.trashed_at IS NOT NULL OR t.role IN ('system', 'developer') AS hidden,
    CASE WHEN EXISTS (SELECT FROM documents WHERE conversation_id = t.conversation_id) THEN 'document' ELSE 'turn' END AS kind,
    ARRAY(SELECT vector_send(vector) FROM embeddings WHERE item_id = t.id AND model = %(model)s ORDER BY chunk) AS vectors
FROM turns t WHERE t.id = ANY(%(ids)s) AND t.content <> '' ORDER BY t.number;

-- name: user_state
-- With the latest turns that are still in the pipeline, or failed in it.
SELECT id, version, purged_version, redis_stale, ARRAY(
    SELECT turn_id FROM unnest('{accepted,extracted,failed}'::text[]) AS waiting(stage), LATERAL (
        SELECT turn_id, ticket FROM turn_work
        WHERE user_id = users.id AND stage = waiting.stage ORDER BY ticket DESC LIMIT %(limit)s
    ) latest ORDER BY ticket DESC LIMIT %(limit)s
) AS waiting, EXISTS (SELECT FROM outbox WHERE user_id = users.id) AS graph_behind
FROM users WHERE id = %(user)s;

-- name: facts
SELECT id, text, subject, speaker, channel, channel_id, status, validity, tense, occurred_at, precision, ended_at,
    utc_offset, ended_utc_offset, superseded_by, maybe_superseded_by, sources, owner_id, attribute, topic, negated,
    (SELECT at FROM turns WHERE id = d.turn_id) AS said_at, subject_id, fact_metadata(fact, %(wanted)s) AS metadata,
    CASE WHEN %(rivals)s THEN slot ELSE '{}' END AS slot, fact_weight(fact, %(now)s, %(half_life)s) AS weight,
    (
        SELECT json_agg(json_build_object('id', l.id, 'text', (
            SELECT c.body ->> 'text' FROM facts f JOIN claims c ON c.id = f.claim_id WHERE f.id = l.id
        )) ORDER BY l.origin = 'manual' DESC, l.similarity DESC, l.id)
        FROM (
            SELECT other_id AS id, origin, similarity FROM fact_links WHERE fact_id = d.id AND origin <> 'removed'
            UNION ALL SELECT fact_id, origin, similarity FROM fact_links WHERE other_id = d.id AND origin <> 'removed'
            ORDER BY similarity DESC NULLS FIRST LIMIT 8
        ) l
    ) AS links
FROM fact_details d WHERE id = ANY(%(ids)s) AND status <> 'trashed';

-- name: channels
SELECT name FROM channels WHERE user_id = %(user)s;

-- name: indexed_facts
SELECT 'fact' AS kind, f.id, c.body ->> 'text' AS text, c.attribute, c.topic, f.channel_id, f.subject_id, f.entity_ids,
    f.occurred_at AS at, f.learned_at, f.valid_from, f.ended_at, f.validity,
    f.superseded_by, f.maybe_superseded_by,
    f.hidden OR f.merged_into IS NOT NULL AS hidden, f.archived_at IS NOT NULL AS archived,
    coalesce(f.labels ->> 'domain', c.body ->> 'domain', 'general') AS domain,
    f.lasting OR c.body ? 'negated' OR coalesce(f.labels ->> 'kind', c.body ->> 'kind', '') = 'preference' AS is_constraint,
    (SELECT speaker FROM turns WHERE id = c.turn_id) AS speaker,
    ARRAY(SELECT turn_id FROM claims WHERE id = ANY(f.claim_ids)) AS turns,
    ARRAY(SELECT vector_send(vector) FROM embeddings WHERE item_id = c.id AND model = %(model)s) AS vectors
FROM facts f LEFT JOIN claims c ON c.id = f.claim_id
WHERE f.id = ANY(%(ids)s) ORDER BY f.number;

-- name: entities_since
SELECT id, name, aliases, roles, type, base_type, is_user, merged_into IS NOT NULL OR trashed_at IS NOT NULL AS hidden
FROM entities WHERE user_id = %(user)s AND version > %(since)s;

-- name: turns
SELECT t.id AS key, t.name AS id, t.content AS text, coalesce(t.speaker, t.role) AS speaker, t.at, t.utc_offset,
    t.metadata,
    (SELECT name FROM channels WHERE id = t.channel_id) AS channel,
    (SELECT in_document(d, t) FROM documents d WHERE d.conversation_id = t.conversation_id) AS document,
    ARRAY(SELECT body ->> 'text' FROM claims WHERE turn_id = t.id AND borrows IS NOT NULL) AS completions,
    -- What was said of facts that are in the trash, or were never true.
    ARRAY(
        SELECT ARRAY[c.span_start, c.span_end] FROM claims c JOIN facts f ON f.id = c.fact_id
        WHERE c.turn_id = t.id AND (f.hidden OR f.trashed_at IS NOT NULL OR (f.validity = 'retracted' AND %(retracted)s))
    ) AS withheld
FROM turns t WHERE t.id = ANY(%(ids)s) AND t.trashed_at IS NULL;

-- name: believed_at
-- What was believed of each fact at a moment, where that differs from now.
SELECT fact_id AS id, validity, valid_from, ended_at, superseded_by FROM fact_versions
WHERE user_id = %(user)s AND known_from <= %(moment)s AND %(moment)s < known_to;

-- name: reinforce
-- A fact that a change holds right now is skipped: one recall more or less is not worth a wait.
UPDATE facts f SET recall_count = recall_count + r.count, used_at = %(now)s, strength = 1
FROM unnest(%(ids)s::uuid[], %(counts)s::int[]) AS r(id, count)
WHERE f.id = r.id AND f.id IN (SELECT id FROM facts WHERE id = ANY(%(ids)s) FOR NO KEY UPDATE SKIP LOCKED);

-- name: entities
SELECT e.id, e.id AS subject_id, e.name AS subject, s.text, s.channel_id,
    (s.pinned_until IS NULL OR s.pinned_until <= %(now)s)
        AND EXISTS (SELECT FROM facts WHERE id = ANY(s.cites) AND ended_at <= %(now)s) AS is_stale
FROM entities e, LATERAL (
    SELECT text, channel_id, cites, pinned_until FROM summaries
    WHERE entity_id = e.id AND audience = 'private' AND channel_id IN (%(channel)s, %(global)s)
    ORDER BY channel_id = %(global)s LIMIT 1
) s
WHERE e.id = ANY(%(ids)s) AND e.merged_into IS NULL AND e.trashed_at IS NULL AND s.text <> '';

-- name: strategies_since
SELECT 'strategy' AS kind, s.id, concat(left(t.content, 800), ' ', array_to_string(s.tools, ' ')) AS text,
    s.channel_id, s.last_at AS at, s.created_at AS learned_at,
    ARRAY(SELECT vector_send(vector) FROM embeddings WHERE item_id = t.id AND model = %(model)s AND chunk = 0) AS vectors
FROM strategies s JOIN turns t ON t.id = s.task_id WHERE s.user_id = %(user)s AND s.version > %(since)s;

-- name: insights_since
SELECT 'insight' AS kind, id, text, channel_id, created_at AS at, created_at AS learned_at,
    ARRAY(SELECT vector_send(vector) WHERE model = %(model)s) AS vectors
FROM insights WHERE user_id = %(user)s AND version > %(since)s;
