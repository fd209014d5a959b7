#!/bin/sh
# Starts a sentinel that watches a primary under the name `main`, and logs in to the servers as
# `admin`. It keeps what it learns in the folder given first. Until it has learnt anything, the
# primary is $PRIMARY (ADDRESS PORT). Further arguments go to the sentinel.
set -eu
state=$1/sentinel.conf
shift

umask 077
learnt=$(grep -sE "^sentinel (monitor|myid|known-[a-z]+|[a-z]+-epoch) " "$state") ||
  learnt="sentinel monitor main ${PRIMARY:?} ${QUORUM:-2}"
cat > "$state.new" <<END
sentinel resolve-hostnames yes
$learnt
sentinel auth-user main admin
sentinel auth-pass main ${ADMIN_PASSWORD:?}
sentinel sentinel-pass ${SENTINEL_PASSWORD:?}
requirepass ${SENTINEL_PASSWORD}
sentinel down-after-milliseconds main 3000
sentinel failover-timeout main 10000
END
mv "$state.new" "$state"

exec "${SERVER:-valkey-server}" "$state" --sentinel "$@"
