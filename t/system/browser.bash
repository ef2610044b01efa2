# What the tests in a browser share.
# shellcheck shell=bash

setup_file() {
	export NODE_PATH=$ROOT/build/npm/node_modules
	"$ROOT/t/npm"
}

# browse PAGE 'STEPS' ['CONTEXT']: see browse.js
browse() { timeout 120 node "$ROOT/t/system/browse.js" "file://$PWD/$1" "${@:2}"; }

PHONE='"viewport":{"width":390,"height":800},"hasTouch":true'
# everywhere PAGE 'STEPS' EXPECTED: on a desk, and on a phone
everywhere() {
	local size got
	for size in '"viewport":{"width":1280,"height":900}' "$PHONE"; do
		got=$(browse "$1" "$2" "{$size,\"permissions\":[\"clipboard-read\"]}")
		equal "$size: $got" "$size: $3"
	done
}
