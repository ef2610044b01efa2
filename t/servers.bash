# Servers that a test starts on the loopback address, and clients that can reach no other.
# shellcheck shell=bash disable=SC2034

servers=()
teardown() { ((!${#servers[@]})) || kill "${servers[@]}"; }

# The user's own logins, proxies and settings are kept out of a test.
isolate() {
	unset "${!AWS_@}" "${!RCLONE_@}" "${!EVSTAT_HEADER@}" CURL_HOME XDG_CONFIG_HOME {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
	export HOME=$PWD TMPDIR=$PWD/tmp AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=dummy AWS_SECRET_ACCESS_KEY=dummy-secret
	mkdir -p tmp logs
}

# serve [CERTIFICATE]: a mock History Server of ./logs, at $SERVER
serve() {
	rm -f port
	python3 "$ROOT/t/helpers/history.py" logs port "$@" 3>&- &
	servers+=($!)
	timeout 20 bash -c 'until [ -s port ]; do sleep 0.05; done'
	PORT=$(cat port)
	SERVER=http${1:+s}://127.0.0.1:$PORT
}

# same_folders A B: two folders of reports are the same, but for the names of their sources
same_folders() { helper same_reports "$1" "$2"; }
