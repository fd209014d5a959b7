#!/bin/sh
# Starts the server with our settings and users. The passwords come from the environment, and only
# their hashes are written down. Without BACKUP_PASSWORD there is no backup user. Further arguments
# go to the server.
set -eu
here=$(dirname "$0")
users=$(mktemp)

hashed() { printf %s "$1" | sha256sum | cut -d " " -f 1; }

: "${SERVICE_PASSWORD:?}" "${INTEGRATOR_PASSWORD:?}" "${GATEWAY_PASSWORD:?}"
backup="/>BACKUP_PASSWORD/d"
[ -z "${BACKUP_PASSWORD:-}" ] || backup="s/>BACKUP_PASSWORD/#$(hashed "$BACKUP_PASSWORD")/"
sed -e "s/>SERVICE_PASSWORD/#$(hashed "$SERVICE_PASSWORD")/" \
    -e "s/>INTEGRATOR_PASSWORD/#$(hashed "$INTEGRATOR_PASSWORD")/" \
    -e "s/>GATEWAY_PASSWORD/#$(hashed "$GATEWAY_PASSWORD")/" \
    -e "$backup" \
    "$here/users.acl.in" > "$users"

exec "${SERVER:-valkey-server}" "$here/redis.conf" --aclfile "$users" "$@"
