# A primary, two replicas and three sentinels. A command is acknowledged once one replica holds it,
# so any one server may be lost. Also set REPLICA_PASSWORD, ADMIN_PASSWORD and SENTINEL_PASSWORD. Then:
#   docker compose -f deploy/compose.yaml -f deploy/compose.replicated.yaml up --build
x-server: &server
  image: valkey/valkey:9.0
  restart: unless-stopped
  user: valkey
  # Sentinel rewrites a server's settings to record its part, so each runs from a copy of its own.
  entrypoint:
    - sh
    - -c
    - cp -rn /etc/turnlog /data/ && exec sh /data/turnlog/start.sh --dir /data "$$@"
    - start
    - --masteruser
    - replica
    - --masterauth
    - ${REPLICA_PASSWORD:?}
  environment:
    SERVICE_PASSWORD: ${SERVICE_PASSWORD:?}
    INTEGRATOR_PASSWORD: ${INTEGRATOR_PASSWORD:?}
    GATEWAY_PASSWORD: ${GATEWAY_PASSWORD:?}
    REPLICA_PASSWORD: ${REPLICA_PASSWORD:?}
    ADMIN_PASSWORD: ${ADMIN_PASSWORD:?}

x-sentinel: &sentinel
  image: valkey/valkey:9.0
  restart: unless-stopped
  user: valkey
  depends_on: [redis]
  entrypoint: [sh, /etc/turnlog/sentinel.sh, /data]
  volumes: ["./redis:/etc/turnlog:ro", /data]
  environment:
    PRIMARY: redis 6379
    ADMIN_PASSWORD: ${ADMIN_PASSWORD:?}
    SENTINEL_PASSWORD: ${SENTINEL_PASSWORD:?}

x-role: &role
  environment:
    TURNLOG_REDIS: redis+sentinel://turnlog:${SERVICE_PASSWORD:?}@sentinel1,sentinel2,sentinel3/main?sentinel_password=${SENTINEL_PASSWORD:?}
    TURNLOG_REPLICAS: 1

services:
  redis: *server
  replica1:
    <<: *server
    command: [--replicaof, redis, "6379"]
    volumes: ["./redis:/etc/turnlog:ro", "replica1:/data"]
  replica2:
    <<: *server
    command: [--replicaof, redis, "6379"]
    volumes: ["./redis:/etc/turnlog:ro", "replica2:/data"]
  sentinel1: *sentinel
  sentinel2: *sentinel
  sentinel3: *sentinel
  worker: *role
  effects: *role
  projector: *role
  bots: *role
  matchmaker: *role
  archive: *role
  gateway:
    environment:
      TURNLOG_REDIS: redis+sentinel://gateway:${GATEWAY_PASSWORD:?}@sentinel1,sentinel2,sentinel3/main?sentinel_password=${SENTINEL_PASSWORD:?}

volumes:
  replica1:
  replica2:
