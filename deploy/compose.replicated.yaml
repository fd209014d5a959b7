# A primary, two replicas and three sentinels. A command is acknowledged once one replica holds it,
# so any one server may be lost. Also set REPLICA_PASSWORD, ADMIN_PASSWORD and SENTINEL_PASSWORD. Then:
#   docker compose -f deploy/compose.yaml -f deploy/compose.replicated.yaml up --build
#
# The addresses are fixed, because Docker drops a container's name when the container stops, and a
# sentinel that is waiting for a resolver does not fail over. SUBNET gives their first three numbers.
x-addresses:
  - &redis ${SUBNET:-10.83.90}.11
  - &replica1 ${SUBNET:-10.83.90}.12
  - &replica2 ${SUBNET:-10.83.90}.13
  - &sentinel1 ${SUBNET:-10.83.90}.21
  - &sentinel2 ${SUBNET:-10.83.90}.22
  - &sentinel3 ${SUBNET:-10.83.90}.23

# Each member reads the others' volumes as it starts, to find the primary: see redis/primary.sh.
x-mounts:
  - &scripts ./redis:/etc/turnlog:ro
  - &see-redis data:/volumes/redis:ro
  - &see-replica1 replica1:/volumes/replica1:ro
  - &see-replica2 replica2:/volumes/replica2:ro
  - &see-sentinels sentinels:/volumes/sentinels:ro

x-member-environment: &member-environment
  SERVERS: >-
    ${SUBNET:-10.83.90}.11=/volumes/redis
    ${SUBNET:-10.83.90}.12=/volumes/replica1
    ${SUBNET:-10.83.90}.13=/volumes/replica2
  ADMIN_PASSWORD: ${ADMIN_PASSWORD:?}

x-server-environment: &server-environment
  <<: *member-environment
  SENTINELS: /volumes/sentinels
  SERVICE_PASSWORD: ${SERVICE_PASSWORD:?}
  INTEGRATOR_PASSWORD: ${INTEGRATOR_PASSWORD:?}
  GATEWAY_PASSWORD: ${GATEWAY_PASSWORD:?}
  REPLICA_PASSWORD: ${REPLICA_PASSWORD:?}
  BACKUP_PASSWORD: ${BACKUP_PASSWORD:-}

x-sentinel-environment: &sentinel-environment
  <<: *member-environment
  SENTINELS: /data
  SENTINEL_PASSWORD: ${SENTINEL_PASSWORD:?}

x-server: &server
  image: valkey/valkey:9.0
  restart: unless-stopped
  user: valkey
  entrypoint: [sh, /etc/turnlog/member.sh, server, /data]

x-sentinel: &sentinel
  <<: *server
  depends_on: [redis, replica1, replica2]
  entrypoint: [sh, /etc/turnlog/member.sh, sentinel]
  volumes: [*scripts, *see-redis, *see-replica1, *see-replica2, "sentinels:/data"]

x-replicated-role: &role
  depends_on: [sentinel1, sentinel2, sentinel3]
  environment:
    TURNLOG_REDIS: redis+sentinel://turnlog:${SERVICE_PASSWORD:?}@${SUBNET:-10.83.90}.21,${SUBNET:-10.83.90}.22,${SUBNET:-10.83.90}.23/main?sentinel_password=${SENTINEL_PASSWORD:?}
    # Without this, a primary that has lost both replicas would acknowledge what only it holds.
    TURNLOG_REPLICAS: 1

services:
  redis:
    <<: *server
    environment: { <<: *server-environment, ADDRESS: *redis }
    networks: { default: { ipv4_address: *redis } }
    volumes: [*scripts, *see-redis, *see-replica1, *see-replica2, *see-sentinels, "data:/data"]
  replica1:
    <<: *server
    environment: { <<: *server-environment, ADDRESS: *replica1 }
    networks: { default: { ipv4_address: *replica1 } }
    volumes: [*scripts, *see-redis, *see-replica1, *see-replica2, *see-sentinels, "replica1:/data"]
  replica2:
    <<: *server
    environment: { <<: *server-environment, ADDRESS: *replica2 }
    networks: { default: { ipv4_address: *replica2 } }
    volumes: [*scripts, *see-redis, *see-replica1, *see-replica2, *see-sentinels, "replica2:/data"]
  sentinel1:
    <<: *sentinel
    environment: { <<: *sentinel-environment, ADDRESS: *sentinel1 }
    networks: { default: { ipv4_address: *sentinel1 } }
  sentinel2:
    <<: *sentinel
    environment: { <<: *sentinel-environment, ADDRESS: *sentinel2 }
    networks: { default: { ipv4_address: *sentinel2 } }
  sentinel3:
    <<: *sentinel
    environment: { <<: *sentinel-environment, ADDRESS: *sentinel3 }
    networks: { default: { ipv4_address: *sentinel3 } }
  worker: *role
  effects: *role
  projector: *role
  bots: *role
  matchmaker: *role
  archive: *role
  gateway:
    <<: *role
    environment:
      TURNLOG_REDIS: redis+sentinel://gateway:${GATEWAY_PASSWORD:?}@${SUBNET:-10.83.90}.21,${SUBNET:-10.83.90}.22,${SUBNET:-10.83.90}.23/main?sentinel_password=${SENTINEL_PASSWORD:?}

volumes:
  replica1:
  replica2:
  sentinels:
