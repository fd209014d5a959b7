#!/bin/sh
# Starts a sentinel that watches the primary at $PRIMARY (HOST PORT) under the name `main`, and logs
# in to the servers as `admin`. It keeps its state in the folder given first, which is set up once.
# Further arguments go to the sentinel.
set -eu
state=$1/sentinel.conf
shift

umask 077
[ -f "$state" ] || cat > "$state" <<END
sentinel resolve-hostnames yes
sentinel monitor main ${PRIMARY:?} ${QUORUM:-2}
sentinel auth-user main admin
sentinel auth-pass main ${ADMIN_PASSWORD:?}
sentinel sentinel-pass ${SENTINEL_PASSWORD:?}
requirepass ${SENTINEL_PASSWORD}
sentinel down-after-milliseconds main 3000
sentinel failover-timeout main 10000
END

exec "${SERVER:-valkey-server}" "$state" --sentinel "$@"
