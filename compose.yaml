# Needs five secrets in the environment or in .env; docs/operations.md shows how to make them.
name: turnkeep

x-logging: &logging
  driver: json-file
  options: {max-size: 10m, max-file: "3"}

x-turnkeep: &turnkeep
  logging: *logging
  # For an LLM on this machine: TURNKEEP_LLM_URL=http://host.docker.internal:11434/v1
  extra_hosts: ["host.docker.internal:host-gateway"]
  image: turnkeep:local
  pull_policy: never
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    TURNKEEP_URL: http://api:8765
    TURNKEEP_API_KEY: ${TURNKEEP_API_KEY:?set TURNKEEP_API_KEY}
    TURNKEEP_POSTGRES_URL: postgresql://turnkeep:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}@postgres/turnkeep
    TURNKEEP_REDIS_URL: redis://default:${REDIS_PASSWORD:?set REDIS_PASSWORD}@redis:6379/0
    TURNKEEP_NEO4J_URL: bolt://neo4j:7687
    TURNKEEP_NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD}
    TURNKEEP_FLOWER_URL: http://turnkeep:${FLOWER_PASSWORD:?set FLOWER_PASSWORD}@flower:5555
  env_file:
    - path: turnkeep.env
      required: false
  # Not on Neo4j: while it is away, the rest runs and the graph's backlog waits.
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-check: &check
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 60s

x-worker-check: &worker-check
  <<: *check
  interval: 60s
  timeout: 30s
  test: ["CMD-SHELL", "celery -A turnkeep_workers.app inspect ping --destination worker@$$(hostname) --timeout 10"]

services:
  postgres:
    image: pgvector/pgvector:0.8.1-pg18
    logging: *logging
    restart: unless-stopped
    command: [postgres, -c, max_connections=200, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: turnkeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, --host=127.0.0.1, --username=turnkeep]

  redis:
    image: redis:8
    logging: *logging
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    ports: ["127.0.0.1:6379:6379"]
    volumes: [redis:/data]
    healthcheck:
      <<: *check
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  neo4j:
    image: neo4j:5.26-community
    logging: *logging
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_db_transaction_timeout: 15s
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
    ports: ["127.0.0.1:7687:7687"]
    volumes: [neo4j:/data]
    healthcheck:
      <<: *check
      test: [CMD-SHELL, 'cypher-shell -u neo4j -p "$${NEO4J_AUTH#neo4j/}" "RETURN 1"']

  migrate:
    <<: *turnkeep
    build:
      context: .
      dockerfile: infra/Dockerfile
    pull_policy: build
    restart: "no"
    command: [migrate]
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: *turnkeep
    command: [serve]
    ports: ["127.0.0.1:8765:8765"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/live')"]

  consumer:
    <<: *turnkeep
    command: [consume]

  # Scale any of the three: docker compose up --detach --scale worker-extract=4
  worker-extract:
    <<: *turnkeep
    command: [worker, --name=worker, --queues=extract]
    healthcheck: *worker-check

  worker-memory:
    <<: *turnkeep
    command: [worker, --name=worker, "--queues=consolidate,summarize", --processes=2]
    healthcheck: *worker-check

  worker-graph:
    <<: *turnkeep
    command: [worker, --name=worker, "--queues=project,upkeep", --processes=2]
    healthcheck: *worker-check

  beat:
    <<: *turnkeep
    command: [beat]

  flower:
    <<: *turnkeep
    command: [flower]
    ports: ["127.0.0.1:5555:5555"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:5555/healthcheck')"]

  # docker compose run --rm --no-TTY backup > memory.dump
  backup:
    image: pgvector/pgvector:0.8.1-pg18
    profiles: [backup]
    logging: {driver: none}
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD}
    command: [pg_dump, --host=postgres, --username=turnkeep, --format=custom, --no-owner, --no-privileges, turnkeep]
    depends_on:
      postgres:
        condition: service_healthy

volumes:
  postgres:
  redis:
  neo4j:
