#!/bin/sh
# Starts the server with our settings and users. The passwords come from the environment, and only
# their hashes are written down. The backup, replica and admin users exist only if they are given a
# password. Further arguments go to the server.
set -eu
here=$(dirname "$0")
users=$(mktemp)

: "${SERVICE_PASSWORD:?}" "${INTEGRATOR_PASSWORD:?}" "${GATEWAY_PASSWORD:?}"
edits="/^#/d"
for name in SERVICE INTEGRATOR GATEWAY BACKUP REPLICA ADMIN; do
  eval "password=\${${name}_PASSWORD:-}"
  if [ -n "$password" ]; then
    hash=$(printf %s "$password" | sha256sum | cut -d " " -f 1)
    edits="$edits; s/>${name}_PASSWORD/#$hash/"
  else
    edits="$edits; />${name}_PASSWORD/d"
  fi
done
sed -e "$edits" "$here/users.acl.in" > "$users"

exec "${SERVER:-valkey-server}" "$here/redis.conf" --aclfile "$users" "$@"
