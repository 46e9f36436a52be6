//go:build stress

package install

import (
	"context"
	"io"
	"slices"
	"syscall"
	"testing"
)

func TestEveryFileSystemCallMayFail(t *testing.T) {
	needsSpace := []string{"create", "write", "mkdir"}
	faults := []struct {
		err error
		// lasting faults hit every later call that needs space, too.
		lasting bool
		only    []string
	}{
		{err: syscall.ENOSPC}, {err: syscall.EIO}, {err: syscall.EACCES},
		{err: io.ErrShortWrite, only: []string{"write"}},
		{err: syscall.ENOSPC, lasting: true, only: needsSpace},
	}
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			calls, began, complete := s.rehearse(t)
			runs, failures := 0, 0
			for at, op := range calls {
				for _, fault := range faults {
					if fault.only != nil && !slices.Contains(fault.only, op) {
						continue
					}
					w, call := s.prepare(t), -1
					err := s.play(t.Context(), w, func(op, _ string) error {
						call++
						if call == at || fault.lasting && call > at && slices.Contains(needsSpace, op) {
							return fault.err
						}
						return nil
					})
					runs++
					if err != nil {
						failures++
					}
					s.expectOutcome(w, err, began, complete)
				}
			}
			t.Logf("%d calls, %d runs, %d as they began, %d complete", len(calls), runs, failures, runs-failures)
			if failures == 0 {
				t.Error("no fault had any effect")
			}
		})
	}
}

func TestAnInterruptAtAnyCallLeavesNoHalfDoneRun(t *testing.T) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			calls, began, complete := s.rehearse(t)
			for at := range calls {
				ctx, interrupt := context.WithCancel(t.Context())
				w, call := s.prepare(t), -1
				err := s.play(ctx, w, func(string, string) error {
					call++
					if call == at {
						interrupt()
					}
					return nil
				})
				interrupt()
				if temps := w.tree().Temps(); len(temps) > 0 || at == 0 && err == nil {
					t.Fatalf("interrupted at call %d: %v, leaving %q", at, err, temps)
				}
				s.expectOutcome(w, err, began, complete)
			}
		})
	}
}
