// Package realopencode holds the tests that run the real OpenCode 1 and 2
// binaries, offline, against a scripted model. They need Linux, git, the
// build tag "opencode" and the paths of both binaries:
//
//	PETGEN_OPENCODE_V1=.../opencode-linux-x64/bin/opencode \
//	PETGEN_OPENCODE_V2=.../@opencode/cli-linux-x64/bin/opencode \
//	go test -tags opencode ./internal/realopencode
//
// The tests move into a network namespace that has only loopback, and each
// gets a HOME of its own. OpenCode exits 0 on many failures, so they assert on
// what the model and the stand-ins received.
package realopencode
