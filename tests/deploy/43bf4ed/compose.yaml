# Set the three passwords (letters and digits, as they go into URLs), and BACKUP_PASSWORD and
# ADMIN_PASSWORD if you want those users. Then:
#   docker compose -f deploy/compose.yaml up --build --scale worker=3
name: turnlog

x-role: &role
  build: { context: .., dockerfile: deploy/Dockerfile }
  image: turnlog
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  depends_on: [redis]
  volumes: ["archive:/archive"]
  environment:
    TURNLOG_REDIS: redis://turnlog:${SERVICE_PASSWORD:?}@redis:6379
    TURNLOG_ARCHIVE: /archive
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
  worker: { <<: *role, command: [worker] }
  effects: { <<: *role, command: [effects] }
  projector: { <<: *role, command: [projector] }
  bots: { <<: *role, command: [bots] }
  matchmaker: { <<: *role, command: [matchmaker] }
  archive: { <<: *role, command: [archive] }
  gateway:
    <<: *role
    command: [gateway]
    volumes: []
    environment:
      TURNLOG_REDIS: redis://gateway:${GATEWAY_PASSWORD:?}@redis:6379
      TURNLOG_HTTP: 0.0.0.0:8390
      TURNLOG_METRICS: 0.0.0.0:9390
    ports: ["127.0.0.1:8390:8390"]

volumes:
  data:
  archive:
