#!/bin/sh
# Starts the member of compose.replicated.yaml that is at $ADDRESS, in the part that it should have now:
#   member.sh server FOLDER [ARGUMENT...]
#   member.sh sentinel [ARGUMENT...]
# A member's settings are written afresh at each start, so new settings, users and passwords reach it.
set -eu
umask 077
here=$(dirname "$0")
: "${ADDRESS:?}" "${SERVERS:?}" "${SENTINELS:?}"
. "$here/primary.sh"

# Replicas copy their primary even if it is empty. So only a new installation starts on an empty one.
may_start() {
  find_primary
  has_data "$ADDRESS" || has_data "$primary" ||
    { [ "$primary" = "$ADDRESS" ] && [ -z "$(last_written $(addresses))" ]; }
}

ask() {
  server=${SERVER:-valkey-server}
  REDISCLI_AUTH=$ADMIN_PASSWORD "${server%server}cli" -h "$ADDRESS" --user admin "$@" 2>&1
}

has_copied_the_primary() {
  info=$(ask info persistence replication) && echo "$info" | grep -q "^role:" &&
    ! echo "$info" | grep -qE "^(master_link_status:down|aof_rewrite_(in_progress|scheduled):1)"
}

has_the_best_copy_left() {
  find_primary
  ! has_data "$primary" && [ "$(last_written $(addresses))" = "$ADDRESS" ]
}

# A replica that has just started may be far behind, and Sentinel cannot tell. So it starts with
# the priority 0, which Sentinel never promotes.
allow_promotion_when_safe() {
  while sleep 0.5 && kill -0 $$ 2>/dev/null; do
    if has_copied_the_primary || has_the_best_copy_left; then
      [ "$(ask config set replica-priority 100)" != OK ] || return 0
    fi
  done
}

server() {
  data=$1 copy=$1/turnlog
  shift
  may_start || echo "This server and the primary, $primary, have no data. Waiting for a primary that has."
  until may_start; do sleep 0.5; done
  mkdir -p "$copy"
  cp -f "$here/start.sh" "$here/users.acl.in" "$copy"
  {
    cat "$here/redis.conf"
    echo "masteruser replica"
    echo "masterauth ${REPLICA_PASSWORD:?}"
    echo "repl-diskless-sync-delay 0"
    if [ "$primary" = "$ADDRESS" ]; then
      echo "replicaof no one"
    else
      echo "replicaof $primary 6379"
      echo "replica-priority 0"
    fi
  } > "$copy/new.conf"
  mv "$copy/new.conf" "$copy/redis.conf"
  [ "$primary" = "$ADDRESS" ] || allow_promotion_when_safe &
  exec sh "$copy/start.sh" --dir "$data" "$@"
}

sentinel() {
  find_primary
  own=$SENTINELS/$ADDRESS
  mkdir -p "$own"
  {
    echo "sentinel monitor main $primary 6379 2"
    echo "sentinel config-epoch main $epoch"
    addresses | grep -Fvx "$primary" | sed "s/.*/sentinel known-replica main & 6379/"
    grep -sE "^sentinel (myid|current-epoch|leader-epoch) " "$own/sentinel.conf" || true
  } > "$own/new.conf"
  mv "$own/new.conf" "$own/sentinel.conf"
  exec sh "$here/sentinel.sh" "$own" "$@"
}

case ${1:-} in
  server | sentinel) "$@" ;;
  *) echo "member.sh starts a server or a sentinel, not '${1:-}'" >&2 && exit 2 ;;
esac
