//go:build stress

package cli

import "runtime"

// The stress tests kill petgen at its Nth system call of a kind. strace counts those for each thread, so the work must stay on one.
func init() { runtime.LockOSThread() }
