// Package released holds today's code to each release: its Go names, its command line, and what users stored with it.
// The releases are listed in releases_test.go. The tests build their commits, so they need git and its history:
//
//	source .ci/tools
//	go test -tags released ./internal/released
package released
