// Package released holds today's code to the release: its Go names, its command line, and what users stored with it.
// The tests build the released commit, so they need git and its history:
//
//	source .ci/tools
//	go test -tags released ./internal/released
package released
