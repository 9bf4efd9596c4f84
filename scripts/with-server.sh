# shellcheck shell=bash
# with_server WARPSIDE [SERVE_OPTION...] -- COMMAND...
# Starts a server on a free loopback port, runs COMMAND --server ADDRESS, and stops the server.
with_server() (
  warpside=$1
  shift
  options=()
  while [[ $1 != -- ]]; do
    options+=("$1")
    shift
  done
  shift

  log=$(mktemp)
  "$warpside" serve --listen 127.0.0.1:0 --metrics-listen '' "${options[@]}" 2>"$log" &
  server=$!
  trap 'kill "$server" 2>/dev/null; wait "$server" || cat "$log" >&2; rm -f "$log"' EXIT
  trap 'exit 1' INT TERM
  until address=$(sed -n 's/.*listening on \([^ ]*\) .*/\1/p' "$log") && [[ -n $address ]]; do
    kill -0 "$server" 2>/dev/null || exit 1
    sleep 0.05
  done
  "$@" --server "$address"
)
