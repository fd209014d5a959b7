# Set the four passwords (letters and digits, as they go into URLs), and BACKUP_PASSWORD and
# ADMIN_PASSWORD if you want those users. Set SEAL_KEY and SIGNING_KEY, each from `openssl rand -hex 32`,
# and keep both. For a public site, set TURNLOG_ALLOWED_HOSTS to its name. Then:
#   docker compose -f deploy/compose.yaml up --build --scale worker=3
# For a back end that speaks HTTP, set TURNLOG_BACKEND_KEY, TURNLOG_WEBHOOK and TURNLOG_WEBHOOK_SECRET.
name: turnlog

x-role: &role
  image: turnlog
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  depends_on:
    redis: { condition: service_started }
    postgres: { condition: service_healthy }
  environment: &role-environment
    TURNLOG_REDIS: redis://turnlog:${SERVICE_PASSWORD:?}@redis:6379
    TURNLOG_ARCHIVE: postgresql://turnlog:${ARCHIVE_PASSWORD:?}@postgres:5432/turnlog
    TURNLOG_METRICS: 0.0.0.0:9390
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9390/health')"]
    interval: 15s

services:
  redis:
    image: valkey/valkey:9.0
    restart: unless-stopped
    user: valkey
    entrypoint: [sh, /etc/turnlog/start.sh, --dir, /data]
    environment:
      SERVICE_PASSWORD: ${SERVICE_PASSWORD:?}
      INTEGRATOR_PASSWORD: ${INTEGRATOR_PASSWORD:?}
      GATEWAY_PASSWORD: ${GATEWAY_PASSWORD:?}
      BACKUP_PASSWORD: ${BACKUP_PASSWORD:-}
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:-}
    volumes: ["./redis:/etc/turnlog:ro", "data:/data"]
    ports: ["127.0.0.1:6390:6379"]
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    shm_size: 256mb
    environment:
      POSTGRES_USER: turnlog
      POSTGRES_PASSWORD: ${ARCHIVE_PASSWORD:?}
      POSTGRES_DB: turnlog
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that sets a new volume up listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, turnlog]
      interval: 5s
      start_period: 5m
  worker:
    <<: *role
    command: [worker]
    environment: { <<: *role-environment, TURNLOG_SEAL_KEY: "${SEAL_KEY:?}" }
    # It builds the image for every role. Several builds of one tag at once can fail.
    build: { context: .., dockerfile: deploy/Dockerfile }
  effects: { <<: *role, command: [effects] }
  projector:
    <<: *role
    command: [projector]
    environment:
      <<: *role-environment
      TURNLOG_WEBHOOK: ${TURNLOG_WEBHOOK:-}
      TURNLOG_WEBHOOK_SECRET: ${TURNLOG_WEBHOOK_SECRET:-}
  bots: { <<: *role, command: [bots] }
  matchmaker: { <<: *role, command: [matchmaker] }
  archive: { <<: *role, command: [archive] }
  gateway:
    <<: *role
    command: [gateway]
    depends_on: [redis]
    environment:
      TURNLOG_REDIS: redis://gateway:${GATEWAY_PASSWORD:?}@redis:6379
      TURNLOG_SIGNING_KEY: ${SIGNING_KEY:?}
      TURNLOG_HTTP: 0.0.0.0:8390
      TURNLOG_BACKEND_KEY: ${TURNLOG_BACKEND_KEY:-}
      TURNLOG_ALLOWED_HOSTS: ${TURNLOG_ALLOWED_HOSTS:-gateway}
      TURNLOG_ALLOWED_ORIGINS: ${TURNLOG_ALLOWED_ORIGINS:-}
      # The port is published on loopback only, so a caller is a proxy on this host or on this network.
      TURNLOG_TRUSTED_PROXIES: ${TURNLOG_TRUSTED_PROXIES-${SUBNET:-10.83.90}.0/24}
      TURNLOG_PROXY_HOPS: ${TURNLOG_PROXY_HOPS:-1}
      TURNLOG_METRICS: 0.0.0.0:9390
    ports: ["127.0.0.1:8390:8390"]

networks:
  default:
    ipam:
      config:
        - subnet: ${SUBNET:-10.83.90}.0/24
          gateway: ${SUBNET:-10.83.90}.1
          # The lower half is kept for the fixed addresses in compose.replicated.yaml.
          ip_range: ${SUBNET:-10.83.90}.128/25

volumes:
  data:
  postgres:
