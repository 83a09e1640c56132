-- Each query is a section of the export, in a stable order. Turns, conversations and channels go by name.

-- name: channels
SELECT name, promotes FROM channels WHERE user_id = %(user)s ORDER BY name;

-- name: conversations
SELECT name AS id, memory, started, created_at, archived_at, trashed_at
FROM conversations WHERE user_id = %(user)s ORDER BY name;

-- name: documents
SELECT id, name, (SELECT name FROM channels WHERE id = d.channel_id) AS channel, media_type, size, speaker, pages, width,
    height, status, error, ARRAY(SELECT name FROM turns WHERE id = ANY(d.incoming) ORDER BY number) AS incoming,
    created_at, updated_at
FROM documents d WHERE user_id = %(user)s ORDER BY number;

-- name: turns
SELECT t.name AS id, v.name AS conversation, c.name AS channel, t.role, t.speaker, t.content, t.at, t.utc_offset, t.seq,
    t.metadata, t.tools, t.outcome, t.fact_details, CASE WHEN t.blanked THEN t.fingerprint END AS fingerprint, t.door,
    t.writer, t.accepted_at, t.trashed_at, t.expires_at,
    coalesce((SELECT replace(stage, 'extracted', 'accepted') FROM turn_work WHERE turn_id = t.id), 'consolidated') AS stage
FROM turns t JOIN conversations v ON v.id = t.conversation_id JOIN channels c ON c.id = t.channel_id
WHERE t.user_id = %(user)s ORDER BY t.at, t.position, t.number;

-- name: entities
SELECT id, name, type, aliases, roles, is_user, chosen_name, chosen_type, merged_into, anchor_id, created_at, trashed_at
FROM entities WHERE user_id = %(user)s ORDER BY number;

-- name: facts
SELECT f.id, d.text, d.subject, d.subject_id, d.channel, d.status, f.validity, f.reason, f.occurred_at, f.valid_from,
    f.ended_at, f.superseded_by, (SELECT jsonb_agg(s - 'document') FROM jsonb_array_elements(d.sources) s) AS sources,
    f.labels, f.privacy, f.pinned, f.strength, f.used_at, f.recall_count, f.learned_at, f.known_from, f.retired_at,
    f.archived_at, f.trashed_at, f.merged_into, f.anchor_id, f.maybe_superseded_by
FROM facts f LEFT JOIN LATERAL (SELECT * FROM fact_details WHERE id = f.id OFFSET 0) d ON true
WHERE f.user_id = %(user)s ORDER BY f.number;

-- name: claims
SELECT c.id, t.name AS turn, (SELECT name FROM channels WHERE id = c.channel_id) AS channel, c.fact_id,
    ARRAY(SELECT name FROM turns WHERE id = ANY(c.borrows) ORDER BY name) AS borrows, c.body AS claim
FROM claims c JOIN turns t ON t.id = c.turn_id
WHERE c.user_id = %(user)s ORDER BY t.at, t.position, t.number, c.span_start, c.id;

-- name: assignments
SELECT id, reference, entity_id FROM assignments WHERE user_id = %(user)s ORDER BY id;

-- name: entity_verdicts
SELECT kept_id, other_id, same, judge, decided_at FROM entity_verdicts WHERE user_id = %(user)s ORDER BY decided_at, 1, 2;

-- name: fact_verdicts
SELECT id, verdict, claim_id, other_id, ended_at, judge, decided_at FROM fact_verdicts
WHERE user_id = %(user)s ORDER BY decided_at, id;

-- name: judgements
-- Those that found nothing change no fact, and are left out.
SELECT earlier_id, later_id, similarity, verdict, reason, score, model FROM judgements
WHERE user_id = %(user)s AND verdict IS DISTINCT FROM 'stands' ORDER BY 1, 2;

-- name: fact_versions
SELECT fact_id, known_from, known_to, validity, occurred_at, valid_from, ended_at, superseded_by FROM fact_versions
WHERE user_id = %(user)s ORDER BY known_from, fact_id;

-- name: fact_links
SELECT fact_id, other_id, origin, similarity FROM fact_links WHERE user_id = %(user)s ORDER BY 1, 2;

-- name: disputes
SELECT old_id AS first_id, new_id AS second_id, reason FROM disputes WHERE user_id = %(user)s ORDER BY 1, 2;

-- name: merge_suggestions
SELECT least(first_id, second_id) AS first_id, greatest(first_id, second_id) AS second_id, reason
FROM merge_suggestions WHERE user_id = %(user)s ORDER BY 1, 2;

-- name: summaries
SELECT s.entity_id, c.name AS channel, s.audience, s.text, s.cites, s.author, s.written_at, s.pinned_until
FROM summaries s JOIN channels c ON c.id = s.channel_id WHERE s.user_id = %(user)s ORDER BY 1, 2, 3;

-- name: summary_revisions
SELECT r.entity_id, c.name AS channel, r.audience, r.text, r.cites, r.author, r.written_at, r.held_until
FROM summary_revisions r JOIN channels c ON c.id = r.channel_id WHERE r.user_id = %(user)s ORDER BY r.number;

-- name: strategies
SELECT (SELECT name FROM turns WHERE id = s.task_id) AS task, (SELECT name FROM channels WHERE id = s.channel_id) AS channel,
    s.tools, s.successes, s.failures, s.last_at, s.created_at,
    ARRAY(SELECT name FROM turns WHERE id = ANY(s.turn_ids) ORDER BY at, position, number) AS turns
FROM strategies s WHERE s.user_id = %(user)s ORDER BY 1, 3;

-- name: insights
SELECT i.id, c.name AS channel, i.origin, i.text, i.cites, i.created_at, i.seen_at
FROM insights i JOIN channels c ON c.id = i.channel_id WHERE i.user_id = %(user)s ORDER BY i.number;

-- name: feedback
SELECT v.name AS conversation, f.sentiment, f.used, f.expanded, f.corrected, f.suggested, f.created_at
FROM feedback f JOIN conversations v ON v.id = f.conversation_id WHERE f.user_id = %(user)s ORDER BY f.number;

-- name: notes
SELECT kind, CASE kind WHEN 'style' THEN name END AS field, entity_id, text, not_applicable, asked, updated_at
FROM notes WHERE user_id = %(user)s ORDER BY kind, name;

-- name: concept_members
SELECT fact_id, (SELECT name FROM turns WHERE id = m.turn_id) AS turn, entity_id
FROM concept_members m WHERE user_id = %(user)s ORDER BY 1, 2;

-- name: entity_types
SELECT name, base_type FROM entity_types WHERE user_id = %(user)s ORDER BY name;

-- name: attributes
SELECT name, single FROM attributes WHERE user_id = %(user)s ORDER BY name;

-- name: dead_letters
SELECT id, (SELECT name FROM turns WHERE id = d.turn_id) AS turn, item_id, stage, reason,
    translate(encode(raw, 'base64'), E'\n', '') AS raw_base64, created_at
FROM dead_letters d WHERE user_id = %(user)s ORDER BY number;

-- name: tombstones
SELECT turn_id, fingerprint FROM tombstones WHERE user_id = %(user)s ORDER BY 1, 2;
